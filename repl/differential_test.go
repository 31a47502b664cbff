package repl_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cogpad/repl"
)

var (
	programs  = flag.Int("programs", 12, "how many random programs to compare with compiled Go")
	firstSeed = flag.Int("first-seed", 1, "the seed of the first random program")
)

// TestRandomPrograms names each program by its seed. For thousands:
//
//	go test ./repl -run TestRandomPrograms -programs 2000 -timeout 0
func TestRandomPrograms(t *testing.T) {
	const batch = 100
	for first, end := *firstSeed, *firstSeed+*programs; first < end; first += batch {
		t.Run(fmt.Sprint("from ", first), func(t *testing.T) {
			var sources []string
			for seed := first; seed < min(first+batch, end); seed++ {
				sources = append(sources, randomProgram(uint64(seed)))
			}
			for i, want := range goRun(t, sources) {
				t.Run(fmt.Sprint("seed ", first+i), func(t *testing.T) {
					t.Cleanup(func() {
						if t.Failed() {
							t.Log(sources[i])
						}
					})
					printsAlike(t, sources[i], want)
				})
			}
		})
	}
}

// TestRandomProgramsFailAlike lets panics end the programs, and needs no toolchain, so it also runs under an emulator.
func TestRandomProgramsFailAlike(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			source := strings.Replace(randomProgram(uint64(-seed)), "defer func() { fmt.Println(recover()) }()", "", 1)
			enginesAgree(t, source, func(b *bench) string {
				err := b.RunProgram(t.Context(), repl.Entry{Source: source, File: "program.go"})
				if causeOf(err) == repl.Rejected {
					t.Fatal(err)
				}
				return fmt.Sprintln(b.stdout.take(), err)
			})
		})
	}
}

// goRun compiles the programs as packages of one command, and returns what each prints.
func goRun(t *testing.T, sources []string) []string {
	const separator = "-- next --"
	dir := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	imports, calls := "", ""
	for i, source := range sources {
		name := fmt.Sprint("p", i)
		write(name+"/program.go",
			strings.NewReplacer("package main", "package "+name, "func main()", "func Main()").Replace(source))
		imports += fmt.Sprintf("import \"batch/%s\"\n", name)
		calls += fmt.Sprintf("fmt.Print(%q)\n%s.Main()\n", separator, name)
	}
	write("go.mod", "module batch\ngo 1.26\n")
	write("main.go", "package main\nimport \"fmt\"\n"+imports+"func main() {\n"+calls+"}\n")
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), "go", "run", "-gcflags=batch/...=-N -l", ".")
	command.Dir, command.Stderr = dir, &stderr
	command.Env = append(os.Environ(), "GOARCH=") // under an emulator, build for the real processor
	output, err := command.Output()
	if err != nil {
		t.Fatalf("go run: %v\n%s", err, &stderr)
	}
	return strings.Split(string(output), separator)[1:]
}
