//go:build unix

package cli_test

import (
	"fmt"
	"strings"
	"testing"
)

const down, left, toStart, ctrlO, erase = "\x1b[B", "\x1b[D", "\x1b[H", "\x0f", "\x7f"

func TestModifiedKeysEditTheLine(t *testing.T) {
	t.Parallel()
	s := newHome(t).start(t)
	for expected, spellings := range map[string][]string{
		"one two Xsix": {"\x1b[1;5D", "\x1b[1;3D", "\x1b[1;9D", "\x1b[1;6D",
			"\x1b\x1b[D", "\x1bOd", "\x1b[5D", "\x1bb"},
		"one two siXx": {"\x1b[1;2D", "\x1bOD", "\x1b[d"},
		"Xone two six": {"\x1b[1;5H", "\x1b[1;2H", "\x1b[7^", "\x1b[1~", "\x1bOH"},
		"oneX two six": {"\x01\x1b[1;5C", "\x01\x1b[1;3C", "\x01\x1b\x1b[C"},
		"X two six":    {"\x01\x1b[3;5~", "\x01\x1b[3;3~", "\x01\x1b[3^"},
		"Xne two six":  {"\x01\x1b[3;2~"},
		"one two X":    {"\x1b\x7f"},
		"one two sixX": {"\x01\x1b[1;5F", "\x1b[1;5A", "\x1b[6;5~", "\x1b[15;2~",
			"\x1b[[A", "\x1bOP", "\x1b[I", "\x1b[E"},
	} {
		for _, keys := range spellings {
			s.press("one two six" + keys + "X")
			s.until(fmt.Sprintf("%q to give %s", keys, expected), func(text string) bool {
				return strings.HasSuffix(text, "\n» "+expected)
			})
			s.press("\x05" + ctrlU)
			s.ready()
		}
	}
}

func TestARecalledEntryIsEditedLineByLine(t *testing.T) {
	t.Parallel()
	s := newHome(t).start(t)
	s.enter("n := 1")
	s.press("fmt.Println(10,\r 20,\r 30)\r")
	s.endsWith("10 20 30\n»")
	shows := func(keys string, lines ...string) {
		t.Helper()
		s.press(keys)
		s.endsWith("10 20 30\n» " + strings.Join(lines, "\n… "))
	}
	shows(up, "fmt.Println(10,", " 20,", " 30)")
	shows(up+left+erase+"5", "fmt.Println(10,", " 25,", " 30)")
	shows(up+up, "n := 1")
	shows(down, "fmt.Println(10,", " 25,", " 30)")
	shows(toStart+erase, "fmt.Println(10,", " 25, 30)")
	shows(ctrlO+"n,", "fmt.Println(10,", " 25,", " n, 30)")
	shows("\x1b[200~\r2,\r3,\x1b[201~", "fmt.Println(10,", " 25,", " n,", "2,", "3, 30)")
	shows(up+"\x05"+ctrlU+ctrlD, "fmt.Println(10,", " 25,", " n,", "3, 30)")
	s.press("\r")
	s.endsWith("10 20 30\n» fmt.Println(10,\n…  25,\n…  n,\n… 3, 30)\n10 25 1 3 30\n»")

	s.press(ctrlR + "20" + left)
	s.endsWith("30\n» fmt.Println(10,\n…  20,\n…  30)")
	s.press(ctrlC)
	s.endsWith("30\n» fmt.Println(10,\n…  20,\n…  30)\n»")
}

func TestRecallFitsASmallScreen(t *testing.T) {
	t.Parallel()
	s := newHome(t).startSized(t, 20, 8)
	s.press("x := 0" + strings.Repeat(" +\r1", 12) + "\r")
	s.endsWith("… 1\n»")
	s.press(strings.Repeat(up, 13) + "\x05" + left + left + "+7\r" + "x\r")
	s.endsWith("» x\n19\n»")

	// Lines that wrap, or nearly do, leave nothing behind and take nothing away.
	for length := 15; length <= 20; length++ {
		s.press("_ = " + strings.Repeat("0", length-4) + "\r")
	}
	s.enter("x", "19")
	s.press(strings.Repeat(up, 7))
	s.endsWith("» x\n19\n» _ = 00000000000")
	s.press(strings.Repeat(down, 6))
	s.endsWith("» x\n19\n» x")
}
