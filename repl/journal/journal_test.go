package journal

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"cogpad/repl"
	"cogpad/repl/script"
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
	if p := got[0]; !p.Unfinished() || p.Saved || p.Settings.Seed != 7 || len(p.Records) != 1 || p.Records[0].Entry.Source != "kept" {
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
	os.WriteFile(filepath.Join(folder, prefix("a")+"1"+unfinished), []byte(`{"Format":2}`+"\n"+`{"Put":{"ID":1}}`), 0o600)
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
			ID: 1, Entry: repl.Entry{Source: "rand.IntN(9)", File: "study.cog", Line: 3}, Comments: "// A digit.\n", Folders: 1,
			Result: script.Result{Output: "4\n", Error: "late"}, Draws: 2, Took: 1500,
		},
		{ID: 3, Entry: repl.Entry{Source: "for {}"}, LeftOut: "it was interrupted"},
	}
	got := earlier(folder, "a")
	if len(got) != 1 || !reflect.DeepEqual(got[0].Records, want) || !reflect.DeepEqual(got[0].Settings, Settings{7, []string{"data"}}) || !got[0].Saved {
		t.Errorf("got %+v", got)
	}
}
