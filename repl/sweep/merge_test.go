package sweep

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cogpad/stdlib/disk"
	"cogpad/stdlib/record"
)

var fourPoints = manifest{
	Format: Format, identity: identity{Grid: Grid{{"word", "string", []string{"=1+1", "a,b"}},
		{"n", "int", []string{"-1", "2"}}}},
}

const fourMerged = `word,n,recorded.n,rt,Value
'=1+1,-1,7,0.30000000000000004,NA
"a,b",-1,NA,NA,"NA"
"a,b",-1,NA,NA,"two
""lines"""
"a,b",2,NA,1,NA
"a,b",2,NA,NA,TRUE
`

func fourResults(t rapid.TB) (results []result) {
	for point, values := range [][]any{
		{map[string]float64{"rt": 0.30000000000000004, "n": 7}}, {}, {[]string{"NA", "two\n\"lines\""}},
		{map[string]int{"rt": 1}, true},
	} {
		results = append(results, result{Point: point})
		for _, value := range values {
			block, err := record.Of(value)
			if err != nil {
				t.Fatal(err)
			}
			results[point].Blocks = append(results[point].Blocks, block)
		}
	}
	return results
}

func logged(t rapid.TB, dir string, results ...result) (path string) {
	f, err := useFolder(dir, fourPoints)
	if err != nil {
		t.Fatal(err)
	}
	log := f.newLog(Whole)
	for _, r := range results {
		err = errors.Join(err, log.add(r))
	}
	if err := errors.Join(err, log.close()); err != nil {
		t.Fatal(err)
	}
	return log.path
}

func merged(dir string) (stdout, stderr string, err error) {
	var out, errs strings.Builder
	err = Merge(dir, &out, &errs)
	return out.String(), errs.String(), err
}

func TestMergeIgnoresOrderShardsAndRepeats(t *testing.T) {
	results := fourResults(t)
	results = append(results, results[2], result{Point: 3, Failure: "an earlier try"})
	rapid.Check(t, func(r *rapid.T) {
		dir, shuffled := t.TempDir(), rapid.Permutation(results).Draw(r, "order")
		cut := rapid.IntRange(0, len(results)).Draw(r, "cut")
		logged(r, dir, shuffled[:cut]...)
		logged(r, dir, shuffled[cut:]...)
		if out, errs, err := merged(dir); out != fourMerged || errs != "" || err != nil {
			r.Fatalf("got\n%s%s%v", out, errs, err)
		}
	})
}

func TestALogCutAnywhereLosesOnlyItsLastPoint(t *testing.T) {
	dir := t.TempDir()
	path := logged(t, dir, fourResults(t)...)
	whole, _ := os.ReadFile(path)
	for length := len(whole) - 1; length >= 0; length-- {
		os.Truncate(path, int64(length))
		want := 4 - max(strings.Count(string(whole[:length]), "\n")-1, 0)
		if _, errs, err := merged(dir); !errors.Is(err, ErrIncomplete) ||
			strings.Count(errs, "missing: point") != want {
			t.Fatalf("cut at %d: %v\n%s", length, err, errs)
		}
	}
}

func TestMergeRefusesMixedFolders(t *testing.T) {
	read := func(point int, hash string) result {
		return result{Point: point, Inputs: []disk.Touch{{Kind: disk.Read, Path: "rt.csv", Hash: hash}}}
	}
	edit := func(from, to string) func(string) {
		return func(dir string) {
			text, _ := os.ReadFile(filepath.Join(dir, manifestFile))
			os.WriteFile(filepath.Join(dir, manifestFile), []byte(strings.Replace(string(text), from, to, 1)), 0o666)
		}
	}
	for want, spoil := range map[string]func(dir string){
		"two versions of the input rt.csv": func(dir string) { logged(t, dir, read(1, "b")) },
		"of format 3":                      edit(`"Format": 2`, `"Format": 3`),
		"does not belong to the sweep":     edit(`"-1"`, `"5"`),
		"is damaged":                       edit(`{`, ``),
	} {
		dir := t.TempDir()
		logged(t, dir, read(0, "a"))
		spoil(dir)
		if out, _, err := merged(dir); out != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %q and %v, want %q", out, err, want)
		}
	}
}

func TestOverlappingShardsDoNotRunTogether(t *testing.T) {
	f := &folder{dir: t.TempDir()}
	release, err := f.claim(Shard{0, 2})
	if err != nil {
		t.Fatal(err)
	}
	try := func(s Shard) bool {
		release, err := f.claim(s)
		if err == nil {
			release()
		}
		return err == nil
	}
	if try(Shard{0, 2}) || try(Whole) || !try(Shard{1, 2}) || !try(Shard{3, 4}) {
		t.Error("the wrong shards were let in")
	}
	if release(); !try(Whole) {
		t.Error("a released shard still blocks")
	}
}
