//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

var stackDump = regexp.MustCompile(`goroutine \d+ |runtime\.|\.go:\d+`)

// survives checks that a fault is reported briefly, and that variables outlive it.
func survives(t *testing.T, report string, flags []string, fault func(s *screen)) {
	t.Parallel()
	s := newHome(t).start(t, flags...)
	s.enter("kept := 41; double := func(x int) int { return 2 * x }")
	s.enter("kept++")
	before := strings.Count(s.text(), "\n")
	fault(s)
	s.see(report)
	s.ready()
	if text := s.text(); strings.Count(text, "\n")-before > 14 || stackDump.MatchString(text) {
		t.Errorf("the report is not a few plain lines:\n%s", text)
	}
	s.enter("double(kept)", "84")
}

func TestFaults(t *testing.T) {
	t.Parallel()
	small, brief := []string{"--memory", "300MB"}, []string{"--timeout", "1s"}
	for _, c := range []struct {
		name, entry, report string
		flags               []string
	}{
		{"endless loop", "for { time.Sleep(time.Millisecond) }", "timed out", brief},
		{"blocked call", "r, _ := io.Pipe(); io.ReadAll(r)", "timed out", brief},
		{"blocked channel", "<-make(chan int)", "deadlock", nil},
		{"recursion through a library",
			"type T int; func (t T) String() string { return fmt.Sprint(t) }; fmt.Println(T(1))",
			"stack overflow", nil},
		{"recursion", "func f(n int) int { return f(n+1) + 1 }; f(0)", "stack overflow", nil},
		{"huge allocation", "big := make([]float64, 1<<34)", "out of memory", small},
		{"large allocation", "big := make([]byte, 1<<29)", "out of memory", small},
		{"growth", "var all [][]byte; for { all = append(all, make([]byte, 1<<20)) }", "out of memory", small},
		{"goroutine", `go func() { panic("lo" + "st") }(); <-ctx.Done()`, "lost", nil},
		{"exit", "os.Exit(1 + 2)", "os.Exit(3)", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			survives(t, c.report, c.flags, func(s *screen) { s.press(c.entry + "\r") })
		})
	}
}

func TestConcurrentMapWrites(t *testing.T) {
	survives(t, "concurrent map", nil, func(s *screen) {
		s.press("m := map[int]int{}; write := func() { for i := 0; ; i++ { m[i%999] = i } }\rgo write(); write()\r")
	})
}

func TestCtrlC(t *testing.T) {
	t.Parallel()
	for name, entry := range map[string]string{
		"loop":    "for {}",
		"channel": "select { case <-make(chan int): case <-time.After(time.Hour): }",
		"model": "Must(compare.Run(ctx, Must(compare.Train(compare.Paper(), compare.Pairs(1, 9))), " +
			"compare.Design{Pairs: compare.Pairs(1, 9), Trials: 1e7}))",
	} {
		t.Run(name, func(t *testing.T) {
			survives(t, "interrupted", nil, func(s *screen) {
				s.press(`fmt.Println("be" + "gun"); ` + entry + "\r")
				s.see("begun")
				s.press(ctrlC)
			})
		})
	}
}

func TestSecondCtrlCEndsTheWorker(t *testing.T) {
	survives(t, "Restored 2 entries", nil, func(s *screen) {
		s.press(`r, _ := io.Pipe(); fmt.Println("be" + "gun"); io.ReadAll(r)` + "\r")
		s.see("begun")
		s.press(ctrlC)
		s.see("Ctrl-C again")
		s.press(ctrlC)
	})
}

func (s *screen) worker() int {
	output, err := exec.Command("pgrep", "-P", strconv.Itoa(s.command.Process.Pid)).Output()
	pid, _ := strconv.Atoi(strings.TrimSpace(string(output)))
	if pid == 0 {
		s.t.Fatal("cannot find the worker:", err)
	}
	return pid
}

func TestKilledWorker(t *testing.T) {
	t.Parallel()
	t.Run("running", func(t *testing.T) {
		survives(t, "was killed", nil, func(s *screen) {
			s.press(`fmt.Println("be" + "gun"); time.Sleep(time.Hour)` + "\r")
			s.see("begun")
			syscall.Kill(s.worker(), syscall.SIGKILL)
		})
	})
	t.Run("idle", func(t *testing.T) {
		survives(t, "Restored 2 entries.\n42", nil, func(s *screen) {
			syscall.Kill(s.worker(), syscall.SIGKILL)
			s.press("kept\r")
		})
	})
}

func TestFatalGoroutineIsBlamedOnItsEntry(t *testing.T) {
	survives(t, "started by `go func", nil, func(s *screen) {
		s.enter("var big []byte; start := make(chan int)")
		s.enter("go func() { <-start; big = make([]byte, 1<<40) }()")
		s.press("close(start); time.Sleep(time.Hour)\r")
	})
}

func TestLongRestorationIsOffered(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	s := h.start(t)
	s.enter(`if _, err := os.Stat("quick"); err != nil { time.Sleep(5100 * time.Millisecond) }; kept := 42`)
	syscall.Kill(s.worker(), syscall.SIGKILL)
	s.press("later := 1\r")
	s.see("Type :restore to run 1 entry again")
	s.ready()
	h.write(t, "quick", "")
	s.press(":restore\r")
	s.see("Restored 2 entries.\n  warning: quick has appeared since")
	s.ready()
	s.enter("kept + later", "43")
}

func TestUnfinishedWorkIsOfferedBack(t *testing.T) {
	t.Parallel()
	for name, cutOff := range map[string]func(*screen){
		"killed":  func(s *screen) { s.command.Process.Kill() },
		"closed":  func(s *screen) { s.hangUp() },
		"hung up": func(s *screen) { s.command.Process.Signal(syscall.SIGHUP) },
	} {
		h := newHome(t)
		lost := h.start(t, "--seed", "9")
		lost.enter("draw := rand.Int(); kept := 42")
		other := h.start(t)
		other.enter("kept := -1")
		lost.press(`fmt.Println("be" + "gun"); time.Sleep(time.Hour)` + "\r")
		lost.see("begun")
		cutOff(lost)
		lost.command.Wait()

		next := h.start(t)
		if strings.Contains(other.text(), ":restore") ||
			!strings.Contains(next.text(), "with 2 entries. Type :restore") {
			t.Fatalf("%s: the offers are wrong:\n%s\n%s", name, other.text(), next.text())
		}
		next.enter(":restore", "Restored 1 entry.",
			"  Left out `fmt.Println(\"be\" + \"gun\"); time.Sleep(time.Hour)`, and whatever it had assigned.")
		next.enter("kept", "42")
		next.enter("draw == rand.New(rand.NewPCG(9, 0)).Int()", "true")
		next.press(ctrlD)
		next.command.Wait()
		if text := h.start(t).text(); strings.Contains(text, ":restore") {
			t.Errorf("%s: finished work is offered:\n%s", name, text)
		}
	}
}

func TestRestorationCanBeTriedAgain(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	path := h.write(t, "data", "abc")
	s := h.start(t)
	s.enter(`data := Must(os.ReadFile("data"))`)
	os.Remove(path)
	s.press("make([]byte, 1<<40)\r")
	s.endsWith(":restore tries again.\n»")
	h.write(t, "data", "abc")
	s.enter(":restore", "Restored 1 entry.")
	s.enter("len(data)", "3")
}

func TestClosedPipeIsNoLostWork(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	command := h.command()
	command.Stdin = strings.NewReader("for { fmt.Println(1) }\nfor {}\n")
	output, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	output.Read(make([]byte, 1))
	output.Close()
	command.Wait()
	if text := h.start(t).text(); strings.Contains(text, ":restore") {
		t.Errorf("work is offered:\n%s", text)
	}
}
