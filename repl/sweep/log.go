package sweep

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cogpad/stdlib/disk"
	"cogpad/stdlib/event"
)

// A log is a file of JSON lines: a heading, then a result for each point as it
// ends. Each process writes a log of its own, so none needs repair after a
// kill, and machines that share a folder never append to the same file.

const (
	logExtension = ".jsonl"
	syncEvery    = 2 * time.Second
)

type heading struct {
	Format int
	Sweep  string // the digest of the folder's identity
}

type result struct {
	Point   int
	Failure string       `json:",omitempty"`
	Inputs  []disk.Touch `json:",omitempty"` // those that no earlier line of the log has
	Blocks  []event.Rows `json:",omitempty"`
}

type logWriter struct {
	path    string
	heading heading
	file    *os.File // nil until the first result
	synced  time.Time
	noted   disk.Inputs
}

func (f *folder) newLog(s Shard) *logWriter {
	// Names sort by time, so that a point's latest failure is the one reported.
	name := fmt.Sprintf("%s_%s_%.6s%s", time.Now().UTC().Format("20060102-150405.000"), s.fileName(),
		strings.ToLower(rand.Text()), logExtension)
	return &logWriter{path: filepath.Join(f.dir, resultsFolder, name), heading: heading{Format, f.digest()}}
}

func (w *logWriter) add(r result) (err error) {
	if w.file == nil {
		if err := os.MkdirAll(filepath.Dir(w.path), 0o777); err != nil {
			return err
		}
		if w.file, err = os.OpenFile(w.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
			return err
		}
		if err := json.NewEncoder(w.file).Encode(w.heading); err != nil {
			return err
		}
	}
	r.Inputs = slices.DeleteFunc(r.Inputs, func(input disk.Touch) bool { return !w.noted.Add(input) })
	if err := json.NewEncoder(w.file).Encode(r); err != nil || time.Since(w.synced) < syncEvery {
		return err
	}
	w.synced = time.Now()
	return w.file.Sync()
}

func (w *logWriter) close() error {
	if w.file == nil {
		return nil
	}
	return errors.Join(w.file.Sync(), w.file.Close())
}

// An index says what has become of each point, without holding its rows.
type index struct {
	points  []entry
	logs    []string
	inputs  disk.Inputs // of the finished points
	damaged []string    // places of lines that could not be read
}

// An entry with no length is a point that has not run.
type entry struct {
	log            int
	offset, length int64
	failure        string
	columns        []string
}

func (e entry) missing() bool  { return e.length == 0 }
func (e entry) finished() bool { return !e.missing() && e.failure == "" }

func (f *folder) readIndex() (*index, error) {
	x := &index{points: make([]entry, f.Grid.Size())}
	files, err := os.ReadDir(filepath.Join(f.dir, resultsFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	digest := f.digest()
	for _, file := range files {
		if filepath.Ext(file.Name()) != logExtension || strings.HasPrefix(file.Name(), ".") {
			continue
		}
		x.logs = append(x.logs, filepath.Join(f.dir, resultsFolder, file.Name()))
		if err := x.readLog(len(x.logs)-1, digest); err != nil {
			return nil, err
		}
	}
	return x, nil
}

func (x *index) readLog(log int, digest string) error {
	path := x.logs[log]
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReaderSize(file, 1<<16)
	var offset int64
	var lastColumns []string
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if err == io.EOF {
			return nil // a line with no end is one that a kill cut short
		} else if err != nil {
			return err
		}
		e := entry{log: log, offset: offset, length: int64(len(line))}
		offset += e.length
		if number == 1 {
			var h heading
			if json.Unmarshal(line, &h) != nil || h.Sweep != digest {
				return fmt.Errorf("%s does not belong to the sweep that %s describes; move it away", path, manifestFile)
			}
			continue
		}
		r, ok := decode(line, len(x.points))
		if !ok {
			x.damaged = append(x.damaged, fmt.Sprintf("%s:%d", path, number))
			continue
		}
		if changed, found := noteInputs(&x.inputs, r.Inputs); found {
			return fmt.Errorf("%s holds points made from two versions of the input %s; "+
				"run the sweep again in a new folder",
				filepath.Dir(filepath.Dir(path)), changed.Path)
		}
		if columns := r.columns(); !slices.Equal(columns, lastColumns) {
			lastColumns = columns // most points share theirs
		}
		if e.failure, e.columns = r.Failure, lastColumns; !x.points[r.Point].finished() {
			x.points[r.Point] = e
		}
	}
}

func decode(line []byte, points int) (result, bool) {
	r := result{Point: -1}
	ok := json.Unmarshal(line, &r) == nil && r.Point >= 0 && r.Point < points
	for _, block := range r.Blocks {
		ok = ok && !slices.ContainsFunc(block.Rows, func(row []string) bool { return len(row) != len(block.Columns) })
	}
	return r, ok
}

// noteInputs adds inputs to known, or returns one that disagrees with it.
func noteInputs(known *disk.Inputs, inputs []disk.Touch) (changed disk.Touch, found bool) {
	for _, t := range inputs {
		if known.Contradicts(t) {
			return t, true
		}
		known.Add(t)
	}
	return disk.Touch{}, false
}

func (r result) columns() (columns []string) {
	seen := map[string]bool{}
	for _, block := range r.Blocks {
		for _, name := range block.Columns {
			if !seen[name] {
				seen[name], columns = true, append(columns, name)
			}
		}
	}
	return columns
}

// load reads a finished point's result again.
func (x *index) load(point int) (result, error) {
	e := x.points[point]
	file, err := os.Open(x.logs[e.log])
	if err != nil {
		return result{}, err
	}
	defer file.Close()
	line := make([]byte, e.length)
	if _, err := file.ReadAt(line, e.offset); err != nil {
		return result{}, err
	}
	r, ok := decode(line, len(x.points))
	if !ok || r.Point != point {
		return result{}, fmt.Errorf("%s changed while it was being read", file.Name())
	}
	return r, nil
}
