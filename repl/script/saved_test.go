package script

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
)

func recorded(text string) string {
	var r Recorder
	r.Write([]byte(text))
	return r.Output()
}

func TestAnyResultSurvivesSaving(t *testing.T) {
	awkward := rapid.SampledFrom([]string{
		"\n", " ", "\t", "\r", "Error:", "Output:", "Files:", "// ", "*/", "\xff", "\x00", "\uFEFF", "\x1b[2J",
		"cogpad 9, seed 1", "x",
	})
	text := rapid.Map(rapid.SliceOf(rapid.OneOf(awkward, rapid.String())), func(parts []string) string {
		return strings.Join(parts, "")
	})
	rapid.Check(t, func(t *rapid.T) {
		want := File{Format: Format, Seed: rapid.Int().Draw(t, "seed")}
		for range rapid.IntRange(0, 4).Draw(t, "entries") {
			step := Step{
				Entry: Entry{Source: "var _ = f(\n)", Above: rapid.SampledFrom([]string{"", "// a note\n", "\n",
					"// Error:\n// of mine\n", "// Files:\n// read on\n"}).Draw(t, "above")},
			}
			step.Result.Output = recorded(text.Draw(t, "output"))
			step.Result.Files = rapid.SampledFrom([]string{"", "read a.csv 12\nwrote b.csv 34"}).Draw(t, "files")
			if rapid.Bool().Draw(t, "failed") {
				step.Result.Error = Failure(text.Draw(t, "error"))
			}
			want.Steps = append(want.Steps, step)
		}
		source := want.String()
		if _, err := parser.ParseFile(token.NewFileSet(), "", "package p\n"+source, 0); err != nil {
			t.Fatalf("not Go: %v", err)
		}
		got, err := Parse(strings.ReplaceAll(source, "\n",
			rapid.SampledFrom([]string{"\n", "\r\n", " \n"}).Draw(t, "line end")))
		if err != nil || got.Seed != want.Seed || len(got.Steps) != len(want.Steps) {
			t.Fatalf("got %+v, %v from\n%s", got, err, source)
		}
		for i, step := range got.Steps {
			if step.Result != want.Steps[i].Result || !slices.Equal(strings.Fields(step.Above),
				strings.Fields(want.Steps[i].Above)) {
				t.Fatalf("entry %d: got %+v, want %+v", i, step, want.Steps[i])
			}
		}
	})
}

func TestLongOutputIsCutButStillChecked(t *testing.T) {
	long := strings.Repeat("0123456789\n", 100_000)
	a, b := recorded(long+"a"), recorded(long+"b")
	if a == b || len(a) > recordedBytes+100 || !strings.Contains(a, "1100001 bytes in all") {
		t.Errorf("kept %d bytes, ending %q and %q", len(a), a[len(a)-50:], b[len(b)-50:])
	}
}

func TestHeaders(t *testing.T) {
	for source, problem := range map[string]string{
		"// cogpad 3, seed 1\nx":                   "format 3",
		"// cogpad 3, a new field\nx":              "format 3",
		"// cogpad 99999999999999999999, seed 1\n": "format 9999",
		"// cogpad 1, seed one\nx":                 "should be like",
		"// cogpad 1\nx":                           "should be like",
	} {
		if _, err := Parse(source); err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("%q: got %v, want %q", source, err, problem)
		}
	}
	if file, err := Parse("// A title.\n// cogpad 1, seed -7\nx"); err != nil || file.Seed != -7 ||
		file.Steps[0].Above != "// A title.\n" {
		t.Errorf("a title above the header: %+v, %v", file, err)
	}
	if file, err := Parse("// cogpad sweep a.cog n=1,2\nx\n// Error: rates come next\ny"); err != nil || file.Saved() ||
		file.Steps[0].Result.Error != "" {
		t.Errorf("prose was read as a record: %+v, %v", file, err)
	}
}

func TestRewritingKeepsComments(t *testing.T) {
	const source = "#!/usr/bin/env -S cogpad run\n// cogpad 2, seed 3\n// Why.\nx // how\n// Output:\n// 1\n\n// " +
		"Next.\ny\n\n// The end.\n"
	if file, err := Parse(source); err != nil || file.String() != source {
		t.Errorf("got %q, %v", file.String(), err)
	}
}

func TestReadSource(t *testing.T) {
	const text = "π := 3\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for content, want := range map[string]string{
		text: text, "\uFEFF" + text: text, wide: text, "PK\x03\x04\x00": "not a script",
		strings.Repeat("x", MaxFileBytes+1): "larger than",
	} {
		path := filepath.Join(t.TempDir(), "a.cog")
		os.WriteFile(path, []byte(content), 0o666)
		if got, err := ReadSource(path); err == nil && got != want ||
			err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %.20q, %v", content, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("// cogpad 1, seed 1\nx\n// Output:\n// 1\n// Error:\n// boom\n\n// note\ny")
	f.Fuzz(func(t *testing.T, source string) {
		if file, err := Parse(source); err == nil && len(file.Steps) != len(Split(source)) {
			t.Errorf("%d steps from %d entries", len(file.Steps), len(Split(source)))
		}
	})
}
