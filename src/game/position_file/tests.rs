use super::*;

const LIMITS: Limits = Limits { bits: 8, heaps: 4 };

fn read(text: &str) -> Result<Vec<Vec<u64>>> {
    Ok(PositionFile::parse("f", text, LIMITS, false)?.positions().collect())
}

#[test]
fn what_may_be_no_heap_is_refused_with_its_place() {
    for (text, cause) in [
        ("#,a,b\n7,3,4", "column `#`"),
        ("Nº a b\n7 3 4", "column `Nº`"),
        ("i,x,y\n7,3,4", "column `i`"),
        ("a,b,c,n\n7,3,4,1", "column `n`"),
        ("h1,h2,h3,h\n7,3,4,1", "column `h`"),
        ("ticket,left,right\n17,3,4\n42,5,5", "column `ticket`"),
        ("ticket left right\n17 3 4", "column `ticket`"),
        ("ticket, left, right # of Monday\n17, 3, 4", "column `ticket`"),
        ("left,middle,right,nim-sum\n3,4,6,1", "nim-sum` form no series"),
        ("# case, left, right\n9,3,4", "column `case`"),
        ("# a b sum\n3 4 7", "column `sum`"),
        ("My games\nticket\theap 1\theap 2\n17\t3\t4", "column `ticket`"),
        ("a,b,c,d,serial\n1,1,1,1,300", "column `serial`"),
        ("left,right\n17,3,4", "column `left`"),
        ("\"left\" \"right\"\n\"17\" 3 4", "column `left`"),
        ("a,b,c\n9,3,4,6", "line 2, column 1: 4 columns have 3 headings"),
        ("# a b\n9 3 4", "3 columns have 2 headings"),
        ("1,3,4\n2,1,2", "line 1, column 1: this column seems to number"),
        ("Games\n300 3\n301 1 2\n302 5", "line 2, column 1: this column seems to number"),
        ("7,4,0\n1,2,1\n5,5,2", "column 5: this column seems to number"),
        ("2\n3\n1 2 3\n2\n6 6", "count what follows"),
        ("3\n1 2 3\n2\n6 6\n0", "count what follows"),
        ("2\n7 2 3\n6 6 1", "count what follows"),
        ("2 3\n7 2 3\n6 6 1", "count what follows"),
        ("3 1 2 3\n2 6 6", "count what follows"),
    ] {
        let error = read(text).expect_err(text).to_string();
        assert!(error.contains(cause) && error.contains("--all-heaps"), "{error}");
        PositionFile::parse("f", text, Limits { bits: 9, heaps: 5 }, true).expect(text);
    }
}

#[test]
fn heaps_under_a_series_may_count() {
    for heading in [
        "a,b,c",
        "a,b,c,d",
        "x y z",
        "# a b c",
        "Heap A,Heap B,Heap C",
        "pile 9 (stones), pile 10 (stones), Pile 11 (stones)",
        "heap,heap.1,heap.2",
        "Author,Ada\nh0;h1;h2",
    ] {
        let positions = read(&format!("{heading}\n1,4,6\n2,2,3\n3,5,1")).expect(heading);
        assert_eq!(positions, [[1, 4, 6], [2, 2, 3], [3, 5, 1]]);
    }
}

#[test]
fn titles_remarks_and_small_files_are_played() {
    for text in [
        "My first games\n3,4,6",
        "Games, easy ones first\n3,4,6",
        "Nim positions, 2026\n3,4",
        "# my first three\n3 4 6",
        "# 1,2,3\n#\n3,4,6",
        "2 4 6",
        "1 2\n3 4",
        "3,4,6\n4,5,7",
        "1\n2\n3\n4",
        "0\n1 1",
        "5\n3,4,6\n2\n1,1",
    ] {
        read(text).expect(text);
    }
}

#[test]
fn every_usual_spelling_gives_the_same_positions() {
    for text in [
        "3,4,6\n1,2",
        "3;4;6\r\n1;2;\r\n",
        "3\t4\t6\r1\t2\t\r",
        "  3  4 6 \n\n1 2 # short\n,,,\n",
        "\"3\",\"4\",\"6\"\n'1','2'",
        "\"3,4,6\"\n\"1 2\"",
        "\"3\" \"4\" \"6\"\n[1, 2]",
        "Nim positions, 2026\n\nheap 0,heap 1,heap 2\n3.0,4.0,6.0\n+1, 2",
        "Week 12\nsep=;\nh1;h2;h3\n3;4;6\n01;02",
    ] {
        assert_eq!(read(text).unwrap(), [vec![3, 4, 6], vec![1, 2]], "{text:?}");
    }
}

#[test]
fn a_doubtful_line_is_an_error_with_its_place() {
    for (text, place, cause) in [
        ("1,2\n3,256", "line 2, column 3", "--B 9"),
        ("-1,2", "line 1, column 1", "negative"),
        ("1 2 3 4 5", "line 1, column 9", "more than 4 heaps"),
        ("1,,2", "line 1, column 3", "blank"),
        ("x,4,6\n1,2", "line 1, column 1", "no whole number"),
        ("h0,h1\nn/a,4\n1,2", "line 2, column 1", "no whole number"),
        ("1,2,#N/A", "line 1, column 5", "no whole number"),
        ("#REF!\n1,2", "line 1, column 1", "no whole number"),
        ("1,2\ntotal", "line 2, column 1", "no whole number"),
        ("1,2.5", "line 1, column 3", "no whole number"),
        ("1.000", "line 1, column 1", "no whole number"),
        ("1,024", "line 1, column 3", "could end a number"),
        ("\"1,100\",2", "line 1, column 2", "one number or several"),
        ("1 100;2", "line 1, column 1", "one number or several"),
        ("3,0;4,0", "line 1, column 1", "one number or several"),
        (",a,b\n0,3,4", "line 1, column 1", "no series"),
        ("99999999999999999999", "line 1, column 1", "64 bits"),
        ("title\n# nothing", "f holds", "no position"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(place) && error.contains(cause), "{error}");
    }
}
