/-! # Verilog text as a list of words and symbols -/

namespace Nimhdl.Verilog

structure Lexeme where
  text : String
  line : Nat

/-- Names, numbers such as `1'b0`, `$clog2` and directives are each one run of these. -/
def isWordChar (c : Char) : Bool := c.isAlphanum || c = '_' || c = '$' || c = '\'' || c = '`'

/-- Those outside the subset are here too, so that `a && b` is not read as `a & &b`. -/
def pairs : List String := ["<=", "<<", ">>", "==", "+:", "~|", "&&", "||", "~&", "~^", "^~"]

/-- Splits a line that has no comment. `word` is the run of word characters so far. -/
def split (word : String) : List Char → List String
  | [] => [word]
  | [c] => if isWordChar c then [word.push c] else [word, c.toString]
  | c :: next :: rest =>
    if isWordChar c then split (word.push c) (next :: rest)
    else if pairs.contains (c.toString.push next) then word :: c.toString.push next :: split "" rest
    else word :: c.toString :: split "" (next :: rest)

def lex (text : String) : Except String (Array Lexeme) := do
  let mut lexemes := #[]
  for (content, line) in ((text.replace "\r\n" "\n").splitOn "\n").zipIdx 1 do
    -- Tools differ on whether these end a comment, or hide the text that follows one.
    if content.any (fun c : Char => c < ' ' && c ≠ '\t') then
      throw s!"line {line} has a control character"
    if content.contains "translate_off" then throw s!"line {line} has `translate_off`"
    let code := (content.splitOn "//").headD ""
    for text in split "" code.toList do
      unless text.all Char.isWhitespace do lexemes := lexemes.push { text, line }
  return lexemes

end Nimhdl.Verilog
