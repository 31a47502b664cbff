package sweep

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// Format is the version of the folders that this program writes, and the newest that it reads.
// The only inputs in format 1 are contents and patterns, and have no Kind.
const Format = 2

// What a sweep's folder holds.
const (
	manifestFile  = "sweep.json"
	resultsFolder = "results" // a log from each process that ran points
	pointsFolder  = "points"  // what each point saved
	outputFolder  = "output"  // what each point printed
	locksFolder   = "locks"
	slurmFolder   = "slurm"
)

// A manifest says which sweep a folder holds.
type manifest struct {
	Format int
	Cogpad string // the version that began it
	Script string // its name, for messages
	identity
}

// An identity is all that must stay the same for points to belong together,
// but for input files, which only running a point reveals.
type identity struct {
	ScriptHash string
	Sources    []sourceFile
	Seed       int
	Grid       Grid
}

// A sourceFile is a file of Go that the script imports.
type sourceFile struct{ Path, Hash string }

// same lets the path be spelt in any way.
func (s sourceFile) same(other sourceFile) bool {
	return s.Hash == other.Hash && filepath.Base(s.Path) == filepath.Base(other.Path)
}

// changedSource returns a file that only one of the lists has.
func changedSource(a, b []sourceFile) (sourceFile, bool) {
	for _, s := range slices.Concat(a, b) {
		if !slices.ContainsFunc(a, s.same) || !slices.ContainsFunc(b, s.same) {
			return s, true
		}
	}
	return sourceFile{}, false
}

func (id identity) digest() string {
	text, _ := json.Marshal(id) // strings and numbers always can be
	return hashOf(string(text))
}

func hashOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

type folder struct {
	dir string
	manifest
}

func openFolder(dir string) (*folder, error) {
	path := filepath.Join(dir, manifestFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f := &folder{dir: dir}
	err = json.Unmarshal(text, &f.manifest)
	if f.Format > Format {
		return nil, fmt.Errorf("%s holds a sweep of format %d, but this cogpad reads format %d; use a newer cogpad",
			dir, f.Format, Format)
	}
	size := 1
	for _, a := range f.Grid {
		size = min(size*len(a.Values), MostPoints+1)
	}
	if err == nil && (f.Format < 1 || size < 1 || size > MostPoints) {
		err = errors.New("it has no format or no usable grid")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return f, nil
}

// useFolder begins a sweep in a new or empty folder, or checks that the folder holds this same sweep.
func useFolder(dir string, want manifest) (*folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the folder for --out: %w", err)
	}
	files, err := os.ReadDir(dir) // first, since another shard may begin the folder at any moment
	if err != nil {
		return nil, err
	}
	f, err := openFolder(dir)
	if errors.Is(err, fs.ErrNotExist) {
		visible := func(file fs.DirEntry) bool { return !strings.HasPrefix(file.Name(), ".") }
		if i := slices.IndexFunc(files, visible); i >= 0 {
			return nil, fmt.Errorf("%s holds no sweep, but is not empty (it has %q); give --out a new folder", dir,
				files[i].Name())
		}
		f = &folder{dir, want}
		return f, f.writeManifest()
	}
	if err != nil {
		return nil, err
	}
	if difference := f.differs(want); difference != "" {
		return nil, f.refuse(difference)
	}
	return f, nil
}

func (f *folder) writeManifest() error {
	text, _ := json.MarshalIndent(f.manifest, "", "  ")
	return writeWhole(filepath.Join(f.dir, manifestFile), append(text, '\n'))
}

// upgrade marks the folder as one of this format, before a log of this format is added.
// Its older logs stay as they are.
func (f *folder) upgrade() error {
	if f.Format == Format {
		return nil
	}
	f.Format = Format
	return f.writeManifest()
}

func (f *folder) refuse(difference string) error {
	return fmt.Errorf("%s was made %s, and results must not be mixed; give --out a new folder", f.dir, difference)
}

func (m manifest) differs(now manifest) string {
	switch source, edited := changedSource(m.Sources, now.Sources); {
	case m.ScriptHash != now.ScriptHash && filepath.Base(m.Script) == filepath.Base(now.Script):
		return "from another version of the script " + m.Script
	case m.ScriptHash != now.ScriptHash:
		return "from another script, " + m.Script
	case edited:
		return "from another version of the imported source " + source.Path
	case m.Seed != now.Seed:
		return fmt.Sprintf("with --seed %d, not %d", m.Seed, now.Seed)
	case !reflect.DeepEqual(m.Grid, now.Grid):
		return fmt.Sprintf("from another grid (%v)", m.Grid)
	}
	return ""
}

// writeWhole renames a finished file into place. Unlike atomic.WriteFile, it
// leaves the file readable by colleagues who share the folder.
func writeWhole(path string, content []byte) error {
	draft := filepath.Join(filepath.Dir(path), "."+rand.Text())
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	_, err = file.Write(content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
