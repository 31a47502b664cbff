//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/term"
)

func TestCompletion(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.write(t, "data/times.csv", "")
	s := h.start(t)
	s.enter("type point struct{ Width int }; spot := point{}")
	for typed, want := range map[string]string{
		"strings.ToUpperS": "strings.ToUpperSpecial", "spot.W": "spot.Width", "π := point{Wi": "π := point{Width",
		":hist": ":history", ":doc compare.Effec": ":doc compare.Effect", ":load da": ":load data/",
		`os.Open("data/t`: `os.Open("data/times.csv`,
	} {
		s.press(typed + "\t")
		s.see("\n» " + want)
		s.press(ctrlU)
		s.ready()
	}
}

func TestPastedTabsStayTabs(t *testing.T) {
	t.Parallel()
	const code = "func row() string {\r\tstr\t:= `a\tb\r\tc`\r\treturn str\t// both\r}\r"
	for _, paste := range []string{"\x1b[200~" + code + "\x1b[201~", code} {
		s := newHome(t).start(t)
		s.press(paste)
		s.endsWith("… }\n»")
		s.enter(`fmt.Printf("%q", row())`, `"a\tb\n\tc"`)
	}
}

func TestTypedLinesAreIndented(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	s := h.start(t)
	lines := []string{"func f() {", "for range 2 {", "fmt.Print(`a", "b`)", "}", "  return", "}"}
	for i, line := range lines {
		if i == 1 || i == 2 || i == 4 || i == 6 {
			s.until("the indentation", func(text string) bool { return strings.HasSuffix(text, "\u2001") })
		}
		s.press(line + "\r")
		s.see(strings.TrimSpace(line) + "\n")
	}
	s.ready()
	s.enter(":save f.cog", "Saved 1 entry to f.cog.")
	const want = "// cogpad 2, seed 1\nfunc f() {\n\tfor range 2 {\n\t\tfmt.Print(`a\nb`)\n\t}\n  return\n}\n"
	if got, _ := os.ReadFile(filepath.Join(h.dir, "f.cog")); string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTranscriptCanBePasted(t *testing.T) {
	t.Parallel()
	s := newHome(t).start(t)
	s.press("\x1b[200~» fmt.Printf(\"%q\", `a\r… b`)\r\x1b[201~")
	s.endsWith(`"a\nb"` + "\n»")
}

func TestHistoryOutlivesTheProcess(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	s := h.start(t)
	s.enter("1234 + 1", "1235")
	s.press("fmt.Println(`a\rb`,\r7)\r")
	s.see("b 7\n»")
	s.command.Process.Kill()

	s = h.start(t)
	s.press(up + "\r")
	s.endsWith("a\nb 7\n»")
	s.press(ctrlR + "234\r")
	s.endsWith("1235\n»")
}

func TestCtrlCDropsAnUnfinishedEntry(t *testing.T) {
	t.Parallel()
	s := newHome(t).start(t)
	s.press("for {\rhalf")
	s.endsWith("half")
	s.press(ctrlC)
	s.ready()
	s.enter("1 + 1", "2")
}

func TestEdit(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	editor := h.write(t, "my editor",
		"#!/bin/sh\nprintf 'new value? '; read value\nsed \"s/$1/$value/\" \"$2\" > edited && cat edited > \"$2\"\n")
	h.env = append(h.env, "EDITOR='"+editor+"' 11")
	s := h.start(t)
	s.enter("func f() int { return 11 }")
	s.enter("f()", "11")
	s.press("f(\r")
	s.endsWith("…\x20\u2001")
	s.press(ctrlD) // after which the prompt must still leave the keys to the editor
	s.ready()
	s.press(":edit f\r")
	s.endsWith("new value?")
	s.press("22\r")
	s.endsWith("new value? 22\n» func f() int { return 22 }\n»")
	s.enter("f()", "22")
}

func TestSaveAsksBeforeReplacing(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	path := h.write(t, "notes.cog", "mine")
	s := h.start(t)
	s.enter("x := 1")
	for _, c := range []struct{ answer, want string }{{"", "mine"}, {"y", "// cogpad 2, seed 1\nx := 1\n"}} {
		s.press(":save notes.cog\r")
		s.endsWith("[y/N]")
		s.press(c.answer + "\r")
		s.ready()
		if got, _ := os.ReadFile(path); string(got) != c.want {
			t.Errorf("after %q the file holds %q", c.answer, got)
		}
	}
}

func TestImportPicksUpEdits(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	s := h.start(t)
	for _, n := range []string{"1", "2"} {
		h.write(t, "codes/codes.go", "package codes\nfunc N() int { return "+n+" }\n")
		s.press("import \"./codes\"\rcodes.N()\r")
		s.endsWith("codes.N()\n" + n + "\n»")
	}
}

func TestGoroutinePrintsAboveThePrompt(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	s := h.start(t)
	s.enter(`go func() { for len(Must(filepath.Glob("go"))) == 0 { time.Sleep(1e7) }; fmt.Println(42) }()`)
	h.write(t, "go", "")
	s.endsWith("}()\n42\n»")
}

func TestAllowAsksBeforeUndoingWork(t *testing.T) {
	t.Parallel()
	s := newHome(t).start(t)
	s.enter("n := 0")
	s.press(`n = 7; fmt.Println("be" + "gun"); time.Sleep(time.Hour)` + "\r")
	s.see("begun")
	s.press(ctrlC)
	s.ready()
	for _, c := range []struct{ answer, n string }{{"n", "» n\n7"}, {"y", "undefined: n"}} {
		s.press(":allow " + t.TempDir() + "\r")
		s.endsWith("Go on?\n[y/N]")
		s.press(c.answer + "\r")
		s.ready()
		s.press("n\r")
		s.see(c.n)
		s.ready()
	}
}

func TestLeavingAndComingBack(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	s := h.start(t)
	s.enter("kept := 42")
	s.press(ctrlD)
	s.see("type :restore")
	s.command.Wait()
	s = h.start(t)
	s.enter(":restore", "Restored 1 entry.")
	s.enter("kept", "42")
}

func TestHomeFolderIsPointedOut(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	for home, want := range map[string]bool{h.dir: true, filepath.Dir(h.dir): false} {
		h.env = append(h.env, "HOME="+home)
		if got := strings.Contains(h.start(t).text(), "all your files"); got != want {
			t.Errorf("in %s with the home %s, the reminder is %v", h.dir, home, got)
		}
	}
}

func TestValuesFollowTheTerminalsWidth(t *testing.T) {
	t.Parallel()
	s := newHome(t).start(t)
	for _, width := range []int{40, 90} {
		s.Resize(width, 100)
		s.press(fmt.Sprintf("mat.NewDense(1, %d, nil)\r", width))
		s.see(fmt.Sprintf("%d columns", width))
		s.ready()
		above, _, _ := strings.Cut(s.text(), fmt.Sprintf("\n%d columns", width))
		if row := above[strings.LastIndex(above, "\n")+1:]; len(row) > width || len(row) < width-10 {
			t.Errorf("at width %d, the screen shows:\n%s", width, s.text())
		}
	}
}

func TestProgressLeavesNoTrace(t *testing.T) {
	t.Parallel()
	s := newHome(t).start(t)
	s.press("time.Sleep(time.Hour)\r")
	s.see("running for")
	s.press(ctrlC)
	s.ready()
	if text := s.text(); !strings.Contains(text, "» time.Sleep(time.Hour)\nline 1") ||
		strings.Contains(text, "running for") {
		t.Errorf("the screen shows:\n%s", text)
	}
}

func TestColourHonoursNoColor(t *testing.T) {
	t.Parallel()
	colour := regexp.MustCompile(`\x1b\[[\d;]*m`)
	for setting, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false} {
		s := newHome(t, setting).start(t)
		s.press("compare.Pairs(1, 2)\r")
		s.see("Right")
		s.ready()
		if got := colour.MatchString(s.bytes()); got != want {
			t.Errorf("with %s, colour is %v", setting, got)
		}
	}
}

func TestDumbTerminal(t *testing.T) {
	t.Parallel()
	s := newHome(t, "TERM=dumb").start(t)
	s.enter("1 + 1", "2")
	if strings.Contains(s.bytes(), "\x1b") {
		t.Errorf("escapes in %q", s.bytes())
	}
}

func TestTerminalIsRestored(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*screen){
		"quit":      func(s *screen) { s.press(":quit\r") },
		"ctrl-d":    func(s *screen) { s.press(ctrlD) },
		"terminate": func(s *screen) { s.command.Process.Signal(syscall.SIGTERM) },
		"sigquit":   func(s *screen) { s.command.Process.Signal(syscall.SIGQUIT) },
	} {
		// A dumb terminal's modes are never changed, so it shows what they were.
		h := newHome(t)
		want, _ := term.GetState(int(newHome(t, "TERM=dumb").start(t).Device.Fd()))
		s := h.start(t)
		s.enter("x := 1")
		if during, _ := term.GetState(int(s.Device.Fd())); *during == *want {
			t.Fatal("the editor did not change the terminal's modes")
		}
		leave(s)
		s.command.Wait()
		if got, err := term.GetState(int(s.Device.Fd())); err == nil && *got != *want {
			t.Errorf("%s left the modes %+v, want %+v", name, got, want)
		}
		s.until("the end of bracketed paste", func(string) bool {
			return strings.LastIndex(s.bytes(), "\x1b[?2004l") > strings.LastIndex(s.bytes(), "\x1b[?2004h")
		})
		if files, _ := filepath.Glob(filepath.Join(h.dir, "*")); files != nil {
			t.Errorf("%s left %q", name, files)
		}
	}
}
