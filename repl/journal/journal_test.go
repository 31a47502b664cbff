package journal

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
	"cogpad/repl"
	"cogpad/repl/script"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/host"
)

func put(j *Journal, id int, source string) { j.Put(Record{ID: id, Entry: repl.Entry{Source: source}}) }

// crash releases a journal as the death of its process would.
func crash(j *Journal) {
	j.file.Close()
	j.lock.Unlock()
}

func earlier(folder, project string) []Past { return slices.Collect(New(folder, project).Earlier()) }

func TestOnlySessionsThatAreOverAreListed(t *testing.T) {
	folder := t.TempDir()
	running, crashed, other, closed := New(folder, "a"), New(folder, "a"), New(folder, "b"), New(folder, "a")
	defer running.Discard()
	crashed.Set(Settings{Seed: 7})
	put(crashed, 1, "first try")
	put(running, 1, "running")
	put(crashed, 1, "kept")
	put(crashed, 2, "rejected")
	crashed.Drop(2)
	crashed.file.WriteString(`{"Put":{"ID":3,"Entry":{"Sou`)
	put(other, 1, "elsewhere")
	put(closed, 1, "closed")
	closed.MarkSaved()
	crash(crashed)
	crash(other)
	closed.Finish()

	got := earlier(folder, "a")
	if len(got) != 2 {
		t.Fatalf("got %+v", got)
	}
	if p := got[0]; !p.Unfinished() || p.Saved || p.Settings.Seed != 7 || len(p.Records) != 1 ||
		p.Records[0].Entry.Source != "kept" {
		t.Errorf("the crashed session: %+v", p)
	}
	if p := got[1]; p.Unfinished() || !p.Saved {
		t.Errorf("the closed session: %+v", p)
	}
}

func TestPrune(t *testing.T) {
	folder := t.TempDir()
	old, oldButRunning, recent := New(folder, "a"), New(folder, "a"), New(folder, "a")
	defer oldButRunning.Discard()
	for _, j := range []*Journal{old, oldButRunning, recent} {
		put(j, 1, "x")
	}
	crash(old)
	crash(recent)
	longAgo := time.Now().Add(-keepFor - time.Hour)
	os.Chtimes(old.path, longAgo, longAgo)
	os.Chtimes(oldButRunning.path, longAgo, longAgo)
	for id := range keepFinished + 3 {
		j := New(folder, "a")
		put(j, id, "finished")
		j.Finish()
	}
	New(folder, "b").Prune()

	got := earlier(folder, "a")
	if len(got) != 1+keepFinished || got[0].path != recent.path || got[keepFinished].Records[0].ID != 3 {
		t.Errorf("left %+v", got)
	}
	if _, err := os.Stat(oldButRunning.path); err != nil {
		t.Error(err)
	}
}

func TestNewerFormatIsNotMisread(t *testing.T) {
	folder := t.TempDir()
	os.WriteFile(filepath.Join(folder, prefix("a")+"1"+unfinished), []byte(`{"Format":3}`+"\n"+`{"Put":{"ID":1}}`),
		0o600)
	if got := earlier(folder, "a"); got != nil {
		t.Errorf("got %+v", got)
	}
}

// Journals of format 1 must open for ever, so this text never changes.
const formatOne = `{"Format":1}
{"Settings":{"Seed":7,"Allow":["data"]}}
{"Put":{"ID":1,"Entry":{"Source":"rand.IntN(9)","File":"study.cog","Line":3},"Comments":"// A digit.\n","Folders":1,"Result":{"Output":"4\n","Error":"late"},"Draws":2,"Took":1500}}
{"Put":{"ID":2,"Entry":{"Source":"mistake","File":"","Line":0}}}
{"Drop":2}
{"Put":{"ID":3,"Entry":{"Source":"for {}","File":"","Line":0},"LeftOut":"it was interrupted"}}
{"Saved":true}
`

func TestFormatOneOpens(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "ca978112ca1bbdca-1.finished"), []byte(formatOne), 0o600); err != nil {
		t.Fatal(err)
	}
	want := []Record{
		{
			ID: 1, Entry: repl.Entry{Source: "rand.IntN(9)", File: "study.cog", Line: 3}, Comments: "// A digit.\n",
			Folders: 1,
			Result:  script.Result{Output: "4\n", Error: "late"}, Random: host.Position{Seed: 7}, Draws: 2, Took: 1500,
		},
		{ID: 3, Entry: repl.Entry{Source: "for {}"}, Random: host.Position{Seed: 7, Drawn: 2},
			LeftOut: "it was interrupted"},
	}
	got := earlier(folder, "a")
	if len(got) != 1 || !reflect.DeepEqual(got[0].Records, want) ||
		!reflect.DeepEqual(got[0].Settings, Settings{Seed: 7, Allow: []string{"data"}}) || !got[0].Saved {
		t.Errorf("got %+v", got)
	}
}

func TestFormatOneReadsBecomeTouches(t *testing.T) {
	path := filepath.Join(t.TempDir(), "j")
	os.WriteFile(path, []byte(`{"Format":1}
damage
{"Put":{"ID":1,"Reads":[{"Path":"a.csv","Hash":"12"},{"Path":"*.csv","Hash":"names:34"}]}}
`), 0o600)
	want := []disk.Touch{{Kind: disk.Read, Path: "a.csv", Hash: "12"}, {Kind: disk.Matched, Path: "*.csv", Hash: "34"}}
	if got, err := read(path); err != nil || got.Damaged != 1 || !slices.Equal(got.Records[0].Touches, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestDamageCostsOnlyTheLinesThatItHits(t *testing.T) {
	j := New(t.TempDir(), "a")
	j.Set(Settings{Seed: 5})
	source := func(id int) string { return fmt.Sprintf(`x%d := "12345678 {"`, id) }
	for id := 1; id <= 8; id++ {
		j.Put(Record{ID: id, Entry: repl.Entry{Source: source(id)}, Random: host.Position{Seed: 5}})
	}
	crash(j)
	sound, _ := os.ReadFile(j.path)
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, len(sound)-2).Draw(t, "from")
		to := min(from+rapid.IntRange(1, 150).Draw(t, "length"), len(sound)-1)
		damaged := slices.Concat(sound[:from], bytes.Repeat([]byte{rapid.SampledFrom([]byte("\x00#x")).Draw(t, "byte")},
			to-from), sound[to:])
		os.WriteFile(j.path, damaged, 0o600)
		past, err := read(j.path)
		if err != nil || past.Settings.Seed != 5 {
			t.Fatalf("got %+v, %v", past, err)
		}
		for id, line := range bytes.Split(sound, []byte("\n"))[1:10] { // the settings come first
			i, found := Find(past.Records, id)
			if id > 0 && (found != bytes.Contains(damaged, line) ||
				found && past.Records[i].Entry.Source != source(id)) {
				t.Fatalf("entry %d: got %+v from\n%s", id, past.Records, damaged)
			}
		}
		if len(past.Records) < 8 && past.Damaged == 0 {
			t.Fatalf("the damage was not noticed in\n%s", damaged)
		}
	})
}
