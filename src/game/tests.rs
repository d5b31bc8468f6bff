use super::*;
use crate::model::decide;
use crate::spec::Variant;

fn play(rules: Rules, lines: &[&str]) -> Vec<String> {
    let spec = Spec::new(Variant::Boardstore, 3, 4).unwrap().with_rules(rules).unwrap();
    let mut game = Game::new(&spec, None).unwrap();
    let answer = |line: &&str| {
        let answer = game.answer(line, |heaps| decide(heaps, rules));
        let text = answer.to_string();
        match (Answer::read(&text), answer) {
            (Answer::Refused(Refusal::FromBoard(words)), Answer::Refused(refusal)) => {
                assert_eq!(words, refusal.to_string());
            }
            (read, answer) => assert_eq!(read, answer),
        }
        text
    };
    lines.iter().map(answer).collect()
}

#[test]
fn the_rules_decide_who_wins() {
    let lines = ["new 1", "take 1 from 0", "n 0,1", "GO"];
    let [_, yours, _, its] = &play(Rules::Normal, &lines)[..] else { panic!() };
    assert_eq!([yours, its], ["heaps 0 0 0 0\nyou win", "i take 1 from 1\nheaps 0 0 0 0\ni win"]);
    let [_, yours, _, its] = &play(Rules::Misere, &lines)[..] else { panic!() };
    assert_eq!([yours, its], ["heaps 0 0 0 0\ni win", "i take 1 from 1\nheaps 0 0 0 0\nyou win"]);
}

#[test]
fn the_screens_own_wording_is_a_move() {
    for line in ["take 1 from heap 0", "Take 1 from heap 0?", "TAKE 1 FROM HEAP 0 ?", "t 1 h 0"] {
        assert_eq!(play(Rules::Normal, &[line]), play(Rules::Normal, &["t 1 0"]), "{line}");
    }
}

#[test]
fn a_refused_line_changes_nothing() {
    for line in [
        "no",
        "t 0 0",
        "t 4 0",
        "t 1 4",
        "t -1 0",
        "t 1",
        "n 0",
        "n 8",
        "n 1 1 1 1 1",
        "n 1 x",
        "é",
    ] {
        let answers = play(Rules::Normal, &[line, ""]);
        assert!(answers[0].starts_with("error: "), "{line}: {answers:?}");
        assert_eq!(answers[1], "heaps 3 4 5 0");
    }
}

#[test]
fn the_usual_position_is_cut_and_capped() {
    let spec = Spec::new(Variant::Replay, 2, 2).unwrap();
    assert_eq!(Game::new(&spec, None).unwrap().heaps, [3, 3]);
}
