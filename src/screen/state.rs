//! The state of the game's screen, and what each key does to it.

use super::playback::Playback;
use super::session::Session;
use crate::error::Result;
use crate::game::{Answer, Command, Player, Refusal, Taking, Turn, coach};
use crate::nim::Rules;
use crate::trace::state;
use ratatui::crossterm::event::KeyCode;

/// Offered in turn at the prompt for a new position.
const SUGGESTIONS: [&str; 4] = ["3 4 5", "1 3 5 7", "1 2 3 4 5", "9 14 6 11"];

pub enum Phase {
    Choosing,
    /// The core is shown reading the heaps. The machine's move is in `outcome`, not yet shown.
    Watching {
        outcome: Turn,
        paused: bool,
    },
    Over(Player),
}

pub struct Screen<'a> {
    pub session: Session<'a>,
    pub rules: Rules,
    /// This game's first position, up to its last heap with stones. Only those heaps are drawn.
    pub start: Vec<u64>,
    pub heaps: Vec<u64>,
    pub phase: Phase,
    /// The move that Enter would make.
    pub choice: Taking,
    /// Whether the next digit extends the number of stones, or starts a new one.
    is_typing_number: bool,
    pub you_took: Option<Taking>,
    pub machine_took: Option<Taking>,
    pub playback: Option<Playback<'a>>,
    /// A new position, while it is being typed.
    pub prompt: Option<String>,
    pub refusal: Option<String>,
    /// A hint, or the reason for a loss.
    pub advice: Option<String>,
    /// The help is shown in place of the game, which is paused.
    pub shows_help: bool,
}

impl<'a> Screen<'a> {
    pub fn new(mut session: Session<'a>, turn: Turn) -> Result<Self> {
        let mut screen = Self {
            rules: session.opponent.rules()?,
            session,
            start: Vec::new(),
            heaps: Vec::new(),
            phase: Phase::Choosing,
            choice: Taking { stones: 1, heap: 0 },
            is_typing_number: false,
            you_took: None,
            machine_took: None,
            playback: None,
            prompt: None,
            refusal: None,
            advice: None,
            shows_help: false,
        };
        screen.begin(turn);
        screen.let_the_machine_start()?;
        Ok(screen)
    }

    /// Whether nobody has moved yet.
    pub fn is_fresh(&self) -> bool {
        matches!(self.phase, Phase::Choosing) && self.heaps.starts_with(&self.start)
    }

    /// Lets one frame pass.
    pub fn tick(&mut self) -> Result<()> {
        if self.shows_help {
            return Ok(());
        }
        if let (Phase::Watching { paused: false, .. }, Some(playback)) =
            (&self.phase, &self.playback)
        {
            return self.watch(playback.clocks_per_frame());
        }
        match self.session.news()? {
            Some(turn) if turn.is_quiet() => self.begin(turn),
            Some(turn) => self.continue_with(None, turn),
            None => {}
        }
        Ok(())
    }

    pub fn press(&mut self, key: KeyCode) -> Result<()> {
        if self.shows_help || key == KeyCode::Char('?') {
            self.shows_help = !self.shows_help;
            return Ok(());
        }
        self.refusal = None;
        let was_typing_number = std::mem::take(&mut self.is_typing_number);
        if self.prompt.is_some() {
            return self.edit(key);
        }
        // Any key but Space skips to the machine's move. Enter does only that, so that pressing it
        // twice makes no second move.
        if matches!(self.phase, Phase::Watching { .. }) && key != KeyCode::Char(' ') {
            self.watch(usize::MAX)?;
            if key == KeyCode::Enter {
                return Ok(());
            }
        }
        let Taking { stones, heap } = self.choice;
        match (&mut self.phase, key) {
            (Phase::Watching { paused, .. }, _) => {
                *paused = true;
                self.watch(1)?;
            }

            (_, KeyCode::Char('n')) => self.prompt = Some(String::new()),
            // A board's game may be over when we connect. Its built-in position is then used.
            (_, KeyCode::Char('r')) if self.start == [0] => self.start_over("")?,
            (_, KeyCode::Char('r')) => self.start_over(&state::list(&self.start))?,
            (_, KeyCode::Char('d')) => self.start_over("random")?,
            (_, KeyCode::Char('u')) => self.undo()?,
            (Phase::Over(_), _) => {}
            (_, KeyCode::Char('i')) => {
                self.advice = Some(format!("Hint: {}", coach::hint(&self.heaps, self.rules)));
                self.choice = coach::winning_move(&self.heaps, self.rules).unwrap_or(self.choice);
            }
            (_, KeyCode::Char('g')) => self.send(&Command::Go, None)?,
            (_, KeyCode::Enter) => self.send(&Command::Take(self.choice), Some(self.choice))?,
            (_, KeyCode::Up | KeyCode::Char('k')) => self.choose_heap(self.start.len() - 1),
            (_, KeyCode::Down | KeyCode::Char('j')) => self.choose_heap(1),
            // Stones are taken from the right-hand end.
            (_, KeyCode::Left | KeyCode::Char('h' | '+')) => self.choose(stones.saturating_add(1)),
            (_, KeyCode::Right | KeyCode::Char('l' | '-')) => self.choose(stones - 1),
            (_, KeyCode::Home | KeyCode::Char('a')) => self.choose(u64::MAX),
            (_, KeyCode::Char(digit @ '0'..='9')) => {
                let digit = u64::from(digit as u8 - b'0');
                let (before, size) = (if was_typing_number { stones } else { 0 }, self.heaps[heap]);
                let typed = before.saturating_mul(10).saturating_add(digit);
                self.choose(if typed <= size { typed } else { digit });
                self.is_typing_number = (1..=size).contains(&typed);
                self.refusal =
                    (typed > size).then(|| format!("{typed} is more than heap {heap} has"));
            }
            _ => {}
        }
        Ok(())
    }

    fn edit(&mut self, key: KeyCode) -> Result<()> {
        let mut text = self.prompt.take().unwrap_or_default();
        match key {
            KeyCode::Esc => return Ok(()),
            KeyCode::Enter => {
                self.start_over(&text)?;
                if self.refusal.is_none() {
                    return Ok(());
                }
            }
            KeyCode::Tab => {
                let shown = SUGGESTIONS.iter().position(|&suggestion| suggestion == text);
                text = SUGGESTIONS[shown.map_or(0, |at| at + 1) % SUGGESTIONS.len()].into();
            }
            KeyCode::Backspace => _ = text.pop(),
            KeyCode::Char(typed) => text.push(typed),
            _ => {}
        }
        self.prompt = Some(text);
        Ok(())
    }

    fn choose(&mut self, stones: u64) {
        self.choice.stones = stones.min(self.heaps[self.choice.heap]).max(1);
    }

    /// Moves on by `stride` heaps at a time, wrapping around, to one that has stones.
    fn choose_heap(&mut self, stride: usize) {
        let count = self.start.len();
        let mut round = (1..=count).map(|steps| (self.choice.heap + steps * stride) % count);
        let heap = round.find(|&heap| self.heaps[heap] > 0).unwrap_or(0);
        self.choice = Taking { stones: 1, heap };
    }

    /// The turn in an answer. A refusal is put on the screen instead.
    fn accepted(&mut self, answer: Answer) -> Option<Turn> {
        self.refusal = Some(match answer {
            Answer::Turn(turn) => return Some(turn),
            Answer::Refused(Refusal::UnknownCommand) => {
                "write the heaps as whole numbers, like 3 4 5".into()
            }
            Answer::Refused(cause) => cause.to_string(),
            Answer::Text(_) => "the answer was garbled".into(),
        });
        None
    }

    fn start_over(&mut self, heaps: &str) -> Result<()> {
        let answer = match heaps.trim() {
            "random" => self.session.deal()?,
            _ => self.session.answer(&format!("new {heaps}"))?,
        };
        let Some(turn) = self.accepted(answer) else { return Ok(()) };
        self.begin(turn);
        self.let_the_machine_start()
    }

    fn undo(&mut self) -> Result<()> {
        let answer = self.session.undo()?;
        if let Some(turn) = self.accepted(answer) {
            self.show_without_move(turn);
        }
        Ok(())
    }

    fn let_the_machine_start(&mut self) -> Result<()> {
        if self.session.first == Player::Machine { self.send(&Command::Go, None) } else { Ok(()) }
    }

    fn send(&mut self, command: &Command, yours: Option<Taking>) -> Result<()> {
        let answer = self.session.answer(&command.to_string())?;
        if let Some(turn) = self.accepted(answer) {
            self.continue_with(yours, turn);
        }
        Ok(())
    }

    fn begin(&mut self, turn: Turn) {
        self.start.clear();
        self.show_without_move(turn);
    }

    fn show_without_move(&mut self, turn: Turn) {
        self.you_took = None;
        self.playback = self.session.opponent.core().map(|core| Playback::new(core, None));
        self.show(turn);
    }

    fn continue_with(&mut self, yours: Option<Taking>, turn: Turn) {
        (self.you_took, self.machine_took, self.advice) = (yours, None, None);
        let (Some(core), Some(taking)) = (self.session.opponent.core(), turn.machine_took) else {
            return self.show(turn);
        };
        self.heaps.clone_from(&turn.heaps);
        self.heaps[taking.heap] += taking.stones;
        self.playback = Some(Playback::new(core, Some(&self.heaps)));
        self.phase = Phase::Watching { outcome: turn, paused: false };
    }

    /// Plays that many more clocks. The move appears one frame after the last clock.
    fn watch(&mut self, clocks: usize) -> Result<()> {
        let (Phase::Watching { outcome, .. }, Some(playback)) = (&self.phase, &mut self.playback)
        else {
            return Ok(());
        };
        let was_over = playback.is_over();
        playback.advance(clocks)?;
        if was_over || clocks == usize::MAX {
            self.show(outcome.clone());
        }
        Ok(())
    }

    /// Shows `turn`, and waits for the player.
    fn show(&mut self, turn: Turn) {
        let Turn { machine_took, heaps, winner } = turn;
        let used = 1 + heaps.iter().rposition(|&heap| heap > 0).unwrap_or(0);
        // A new game, perhaps one that was started on the board itself.
        if !(used..=heaps.len()).contains(&self.start.len()) {
            (self.start, self.choice.heap) = (heaps[..used].to_vec(), 0);
        }
        (self.heaps, self.machine_took) = (heaps, machine_took);
        self.phase = winner.map_or(Phase::Choosing, Phase::Over);
        let has_lost = winner == Some(Player::Machine) && !self.session.moves.is_empty();
        self.advice = has_lost.then(|| self.session.review(self.rules));
        self.choose_heap(usize::from(self.heaps[self.choice.heap] == 0));
    }
}
