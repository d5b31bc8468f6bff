import Std.Data.HashMap
import Nimhdl.Verilog.Lexer
import Nimhdl.Verilog.Semantics

/-! # The grammar of the subset

Whatever no rule here accepts is refused. -/

namespace Nimhdl.Verilog

inductive Kind | input | wire | reg
  deriving DecidableEq

/-- What a name stands for. -/
inductive Meaning
  | num (value : Num)
  | loopVariable (name : String)
  /-- A sized localparam, or a function's input. -/
  | word (value : Word)
  | signal (kind : Kind) (whole : Place)
  | function (call : List Word → Except String Word)
  | genvar
  /-- `clk`, a loop's label, or a function inside itself: none may be read. -/
  | reserved

structure Cursor where
  lexemes : Array Lexeme
  position : Nat := 0
  scope : Std.HashMap String Meaning := {}

abbrev Parser := StateT Cursor (Except String)

/-! ## Lexemes, lists and names -/

def peek (ahead := 0) : Parser String := do
  let cursor ← get
  return (cursor.lexemes[cursor.position + ahead]?.map (·.text)).getD ""

def advance : Parser Unit := modify fun cursor => { cursor with position := cursor.position + 1 }

def expected {α} (what : String) : Parser α := do
  let cursor ← get
  match cursor.lexemes[cursor.position]? with
  | some found => throw s!"line {found.line} has `{found.text}` in place of {what}"
  | none => throw s!"the text ends in place of {what}"

def accept (text : String) : Parser Bool := do
  if (← peek) = text then advance; return true else return false

def expect (texts : List String) : Parser Unit :=
  texts.forM fun text => do unless ← accept text do expected s!"`{text}`"

/-- Reads nothing if `inner` fails. -/
def attempt {α} (inner : Parser α) : Parser (Option α) := try some <$> inner catch _ => pure none

/-- Repeats `step` on its own result until it gives `none`. -/
def iterate {α} (first : α) (step : α → Parser (Option α)) : Parser α := do
  let mut result := first
  for _ in [0:(← get).lexemes.size] do
    let some next ← step result | break
    result := next
  return result

def commaSeparated {α} (item : Parser α) : Parser (List α) := do
  List.reverse <$> iterate [← item] fun items => do
    if ← accept "," then return some ((← item) :: items) else return none

/-- Items, up to and including the lexeme `stop`. -/
def upTo {α} (stop : String) (item : Parser (List α)) : Parser (List α) := do
  let items ← iterate [] fun items => do
    if (← peek) = stop then return none else return some ((← item).reverse ++ items)
  expect [stop]
  return items.reverse

/-- Operands joined by operators of one precedence, from the left. -/
def chain {α} (operators : List (String × (α → α → α))) (operand : Parser α) : Parser α := do
  iterate (← operand) fun left => do
    let some join := operators.lookup (← peek) | return none
    advance
    return join left (← operand)

def meaning : Parser (Option Meaning) := return (← get).scope[← peek]?

def define (name : String) (meaning : Meaning) : Parser Unit :=
  modify fun cursor => { cursor with scope := cursor.scope.insert name meaning }

/-- A name that is not in use, so that none is ever shadowed. -/
def newName : Parser String := do
  let name ← peek
  let isName := !name.isEmpty && !name.front.isDigit &&
    name.all fun c : Char => c.isAlphanum || c = '_'
  unless isName && (← meaning).isNone do expected "a new name"
  advance
  define name .reserved
  return name

/-- Forgets the names that `inner` declares. -/
def nested {α} (inner : Parser α) : Parser α := do
  let scope := (← get).scope
  inner <* modify ({ · with scope })

/-- As `nested`, for a function or a constant, which may read no signal. -/
def withoutSignals {α} (inner : Parser α) : Parser α := nested do
  let scope := (← get).scope.filter fun _ meaning => !(meaning matches .signal ..)
  modify ({ · with scope })
  inner

/-! ## Expressions -/

/-- The deepest nesting of brackets and operators. -/
def deepest := 1000

def decimal : Parser Nat := do
  let text ← peek
  let some value := text.toNat? | expected "a decimal number"
  advance
  return value

def num (depth := deepest) : Parser Num :=
  match depth with
  | 0 => expected "a simpler expression"
  | depth + 1 =>
    chain [("+", .add), ("-", .sub)] <| chain [("*", .mul), ("/", .div), ("%", .mod)] do
      if ← accept "(" then num depth <* expect [")"]
      else if ← accept "$clog2" then expect ["("] *> .clog2 <$> num depth <* expect [")"]
      else match ← meaning with
        | some (.num value) => advance; return value
        | some (.loopVariable name) => advance; return .named name
        | _ => .literal <$> decimal

/-- The width that `[high:0]` gives; 1 if there is no range. -/
def range : Parser Num := do
  unless ← accept "[" do return 1
  let high ← num <* expect [":", "0", "]"]
  return if let .sub width (.literal 1) := high then width else .add high 1

/-- The low end and the width of `[low]` or `[low+:width]`. -/
def select : Parser (Option (Num × Num)) := do
  unless ← accept "[" do return none
  let low ← num
  let width ← if ← accept "+:" then num else pure 1
  expect ["]"]
  return (low, width)

def selected (whole : Word) : Parser Word := do
  let some (low, width) ← select | return whole
  return .slice whole low width

def primary (word : Parser Word) : Parser Word := do
  if ← accept "1'b0" then return .number 0 1
  if ← accept "1'b1" then return .number 1 1
  if ← accept "(" then
    let inside ← match ← attempt (num <* expect ["<"]) with
      | some a => pure (.number (.ifLess a (← num) 1 0) 1)
      | none => word
    expect [")"]
    return inside
  if ← accept "{" then
    let count ← attempt (num <* expect ["{"])
    let parts ← iterate (← word) fun high => do
      if ← accept "," then return some (.concat high (← word)) else return none
    expect ["}"]
    let some count := count | return parts
    expect ["}"]
    return .replicate count parts
  match ← meaning with
  | some (.word value) => advance; selected value
  | some (.signal _ p) => advance; selected (.signal p.name p.copy p.whole)
  | some (.loopVariable name) =>
    advance
    unless (← peek) = "[" do expected "`[`"
    return .slice (.number (.named name) 32) 0 (← range)
  | some (.function call) =>
    advance
    match call (← expect ["("] *> commaSeparated word) with
    | .ok result => expect [")"]; return result
    | .error what => expected what
  | _ => expected "a value that is declared above"

def unary (operand : Parser Word) : Parser Word := do
  let operators : List (String × (Word → Word)) :=
    [("~", .not), ("|", .any), ("~|", .not ∘ .any), ("&", .not ∘ .any ∘ .not)]
  let some apply := operators.lookup (← peek) | operand
  advance
  apply <$> operand

def shifted (operand : Parser Word) : Parser Word := do
  iterate (← operand) fun a => do
    if ← accept "<<" then return some (.shiftLeft a (← num))
    if ← accept ">>" then return some (.shiftRight a (← num))
    return none

/-- Any expression but `c ? a : b`, from the loosest operator to the tightest. -/
def binary (word : Parser Word) : Parser Word :=
  chain [("|", .or)] <| chain [("^", .xor)] <| chain [("&", .and)] <| chain [("==", .equal)] <|
    shifted <| unary <| primary word

def word (depth := deepest) : Parser Word :=
  match depth with
  | 0 => expected "a simpler expression"
  | depth + 1 => do
    let first ← binary (word depth)
    unless ← accept "?" do return first
    return .ite first (← word depth <* expect [":"]) (← word depth)

/-! ## Declarations -/

def localparam : Parser Unit := do
  if (← peek) = "[" then
    let width ← range
    let name ← newName <* expect ["="]
    match ← attempt (num <* expect [";"]) with
    | some value => define name (.word (.number value width))
    | none => define name (.word (.sized width (← withoutSignals word <* expect [";"])))
  else
    let name ← newName <* expect ["="]
    let mut value ← num
    if ← accept "<" then
      value := .ifLess value (← num <* expect ["?"]) (← num <* expect [":"]) (← num)
    expect [";"]
    define name (.num value)

/-- `for (i = start; i < stop; i = i + 1)`, from `start` on. -/
def bounds (i : String) : Parser (Num × Num) :=
  return (← num <* expect [";", i, "<"], ← num <* expect [";", i, "=", i, "+", "1", ")"])

def condition : Parser Word := expect ["("] *> word <* expect [")"]

def result : Parser Word := expect ["="] *> word <* expect [";", "endfunction"]

/-- The loop over `k` that gives the function `f` its value, and `endfunction`. -/
def functionLoop (f k : String) (width : Num) : Parser Word := do
  let isUnion ← accept "begin"
  if isUnion then expect [f, "=", "0", ";"]
  expect ["for", "(", k, "="]
  let (.literal 0, count) ← bounds k | expected "the body of a loop from 0"
  -- Named after its function, it cannot capture a caller's loop variable.
  let counter := s!"{f}.{k}"
  define k (.loopVariable counter)
  if isUnion then
    -- Not `word`: `f | a ? b : c` is not `f | (a ? b : c)`.
    .union counter count width <$>
      (expect [f, "=", f, "|"] *> binary word <* expect [";", "end", "endfunction"])
  else
    expect [f, "[", k]
    unless ← accept "*" do return .sized width (.bitByBit counter count (← expect ["]"] *> result))
    let some (.num w) ← meaning | expected "a parameter or a localparam"
    expect [← peek, "+:", ← peek, "]"]
    -- In `f[k*w+:w] = a`, bit `j` of `f` is bit `j % w` of `a`, at `k = j / w`.
    define k (.num (.div (.named counter) w))
    let bit := .slice (.sized w (← result)) (.mod (.named counter) w) 1
    return .sized width (.bitByBit counter (.mul count w) bit)

/-- `f = a;`, or `integer k;` and a loop. The loop may follow `if (skip) f = 0; else`. -/
def functionBody (f : String) (width : Num) : Parser Word := do
  unless ← accept "integer" do return .sized width (← expect [f] *> result)
  let k ← newName <* expect [";"]
  unless ← accept "if" do return ← functionLoop f k width
  let skip ← condition <* expect [f, "=", "0", ";", "else"]
  return .ite skip (.number 0 width) (← functionLoop f k width)

/-- A call reads the body again, with the arguments in place of the inputs. -/
def function : Parser Unit := do
  let width ← range
  let f ← newName
  let call ← withoutSignals do
    let input := do return (← expect ["input"] *> range, ← newName)
    let inputs ← expect ["("] *> commaSeparated input <* expect [")", ";"]
    let body (arguments : List Word) : Parser Word := do
      for ((width, name), argument) in inputs.zip arguments do
        define name (.word (.sized width argument))
      functionBody f width
    let start ← get
    discard <| body (inputs.map fun (width, _) => .number 0 width)
    return fun arguments : List Word =>
      if arguments.length = inputs.length then (body arguments).run' start
      else throw s!"the end of {inputs.length} arguments"
  define f (.function call)

/-! ## Statements -/

/-- Where declarations go: in the module, or in one turn of a labelled loop. -/
structure Block where
  label : String := ""
  copy : Num := 0

def signal (block : Block) (kind : Kind) : Parser Place := do
  let width ← range
  let name ← newName
  let place := { name := block.label ++ name, copy := block.copy, whole := width, low := 0, width }
  define name (.signal kind place)
  return place

def place (kind : Kind) : Parser Place := do
  let what := if kind = .reg then "a reg" else "a wire"
  let some (.signal declared whole) ← meaning | expected what
  unless declared = kind do expected what
  advance
  let some (low, width) ← select | return whole
  return { whole with low, width }

/-- `a = 0;` or `{a, b} = 0;`, with the given sign. -/
def zeroed (sign : String) : Parser (List Place) := do
  let places ← if ← accept "{" then commaSeparated (place .reg) <* expect ["}"]
    else List.singleton <$> place .reg
  expect [sign, "0", ";"]
  return places

/-- `a <= x;` or several between `begin` and `end`. -/
def updates : Parser (List Statement) := do
  let one := do return [⟨.update, ← place .reg <* expect ["<="], ← word <* expect [";"]⟩]
  if ← accept "begin" then upTo "end" one else one

/-- Updates, perhaps after `if (enable)`. -/
def enabled : Parser (List Statement) := do
  unless ← accept "if" do return ← updates
  let enable ← condition
  return (← updates).map fun s => { s with value := .ite enable s.value s.place.word }

def always : Parser (List Statement) := do
  expect ["@", "(", "posedge", "clk", ")"]
  let clearing := do return (← expect ["if"] *> condition, ← zeroed "<=" <* expect ["else"])
  let some (clear, cleared) ← attempt clearing | enabled
  let body ← enabled
  unless cleared.isPerm (body.map (·.place)) do
    expected "the end of an `always` that clears just the registers that it sets"
  return body.map fun s => { s with value := .ite clear (.number 0 s.place.width) s.value }

def statement (block : Block) : Parser (List Statement) := do
  if ← accept "localparam" then localparam; return []
  if ← accept "reg" then discard (signal block .reg); expect [";"]; return []
  if ← accept "wire" then
    let place ← signal block .wire
    if ← accept ";" then return []
    return [⟨.assign, place, ← expect ["="] *> word <* expect [";"]⟩]
  if ← accept "assign" then
    return [⟨.assign, ← place .wire <* expect ["="], ← word <* expect [";"]⟩]
  if ← accept "initial" then return (← zeroed "=").map fun p => ⟨.zero, p, .number 0 p.width⟩
  if ← accept "always" then always else expected "a declaration or a statement"

def loop : Parser Item := do
  expect ["for", "("]
  let i ← peek
  let some .genvar ← meaning | expected "a genvar"
  expect [i, "="]
  let (start, stop) ← bounds i
  let label ← expect ["begin", ":"] *> newName
  nested do
    define i (.loopVariable i)
    .loop i start stop <$> upTo "end" (statement { label := label ++ ".", copy := .named i })

def item : Parser (List Item) := do
  if ← accept "function" then function; return []
  if ← accept "genvar" then define (← newName <* expect [";"]) .genvar; return []
  if ← accept "generate" then upTo "endgenerate" (List.singleton <$> loop)
  else List.map .single <$> statement {}

/-! ## The module -/

def parameter : Parser (String × Nat) := do
  let name ← expect ["parameter"] *> newName <* expect ["="]
  define name (.num (.named name))
  return (name, ← decimal)

def port : Parser (Direction × String × Num) := do
  let isInput ← accept "input"
  expect (if isInput then ["wire"] else ["output", "wire"])
  let { name, width, .. } ← signal {} (if isInput then .input else .wire)
  if name = "clk" then define name .reserved
  return (if isInput then .input else .output, name, width)

def file : Parser Module := do
  if ← accept "`timescale" then advance; expect ["/"]; advance
  expect ["`default_nettype", "none", "module"]
  let name ← nested newName
  let parameters ←
    if ← accept "#" then expect ["("] *> commaSeparated parameter <* expect [")"] else pure []
  let ports ← expect ["("] *> commaSeparated port <* expect [")", ";"]
  let items ← upTo "endmodule" item
  expect ["`default_nettype", "wire"]
  unless (← peek) = "" do expected "the end of the text"
  return { name, parameters, ports, items }

def parse (text : String) : Except String Module := do file.run' { lexemes := ← lex text }

/-- The circuit of the module `name` in `text`, with some of its parameters set. -/
def read (text name : String) (settings : List (String × Nat) := []) : Except String Circuit := do
  let m ← parse text
  unless m.name = name do throw s!"the module is `{m.name}`, not `{name}`"
  if let some (unknown, _) := settings.find? fun (p, _) => (m.parameters.lookup p).isNone then
    throw s!"the module has no parameter `{unknown}`"
  let env := m.env settings
  unless m.valid env do
    let culprit := (m.items.flatMap (·.unroll env)).find? fun (env, s) => !s.valid env
    let place := culprit.elim "a port or a loop" fun (_, s) => s!"what `{s.place.name}` is given"
    throw s!"{place} has unequal widths, or a select or a number that is out of range"
  return m.circuit env

end Nimhdl.Verilog
