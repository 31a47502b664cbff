package prompt

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"cogpad/internal/escape"
	"cogpad/repl/batch"
	"cogpad/repl/sandbox"
	"cogpad/repl/script"
)

// A savedFile is what this session last wrote, which it may replace without asking.
type savedFile struct {
	path, text string
	entries    int
}

// pathIn reads a command's argument as a shell would read one path.
func pathIn(argument string) string {
	if n := len(argument); n >= 2 && argument[0] == argument[n-1] && strings.ContainsRune("\"'`", rune(argument[0])) {
		argument = argument[1 : n-1]
	}
	return expandHome(argument)
}

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}

func (p *prompt) save(argument string) error {
	path := pathIn(argument)
	if path == "" {
		if path = p.saved.path; path == "" {
			return errors.New("name a file, as in :save session.cog")
		}
	}
	if info, err := os.Lstat(path); err == nil && !info.IsDir() {
		if text, err := script.ReadSource(path); err != nil || text != p.saved.text {
			if p.terminal == nil {
				return fmt.Errorf("%s exists; choose another name, or replace it with :save! %[1]s", path)
			}
			if !p.terminal.confirm(escape.Line(path) + " exists. Replace it?") {
				return errors.New("nothing was saved")
			}
		}
	}
	return p.write(path)
}

func (p *prompt) overwrite(argument string) error { return p.write(pathIn(argument)) }

func (p *prompt) write(path string) error {
	file, warnings := batch.Compose(path, p.session)
	text := file.String()
	if err := batch.WriteFile(path, text); err != nil {
		return err
	}
	p.saved = savedFile{path, text, len(p.session.Records())}
	p.config.Journal.MarkSaved()
	p.notef("Saved %s to %s.", sandbox.Entries(len(file.Steps)), path)
	if len(text) > script.MaxFileBytes {
		warnings = append(warnings,
			fmt.Sprintf("the file is past the limit of %d MB for a script; "+
				"delete some recorded output before you load it", script.MaxFileBytes>>20))
	}
	for _, warning := range warnings {
		p.notef("warning: %s", warning)
	}
	return nil
}

func (p *prompt) load(argument string) error {
	s, err := batch.Load(pathIn(argument))
	switch seed := p.session.Settings().Seed; {
	case err != nil:
		return err
	case s.Program:
		return fmt.Errorf("%s is a whole Go program, which leaves nothing declared; use cogpad run", s.Path)
	case !s.Saved() || s.Seed == seed:
	case len(p.session.Records()) > 0:
		p.notef("warning: %s was saved with seed %d, and this session has seed %d; "+
			"after :reset it would be loaded with its own", s.Path, s.Seed, seed)
	default:
		p.notef("Using the file's seed, %d.", s.Seed)
		if err := p.session.Reset(s.Seed); err != nil {
			return err
		}
	}
	if folder, imports := s.SourceFolder(); imports && !p.reaches(folder, p.session.Settings().Sources...) {
		if !p.agreesToNewWorker("Importing from that folder") {
			return errors.New("nothing was loaded; " +
				"you could copy the script and its packages into the current folder instead")
		}
		if err := p.session.AllowSource(folder); err != nil {
			return err
		}
	}
	return s.Load(p.session)
}

func (p *prompt) reset(string) error {
	had := len(p.session.Records())
	p.saved = savedFile{} // the file now holds other work
	if err := p.session.Reset(p.session.Settings().Seed); err != nil {
		return err
	}
	if had > 0 && p.terminal != nil && p.config.Journal != nil && p.config.Journal.Err() == nil {
		p.notef("Forgot %s. :restore brings them back.", sandbox.Entries(had))
	}
	return nil
}

func (p *prompt) restore(argument string) error {
	if argument == "" && p.session.Incomplete() {
		return p.session.Restore()
	}
	wanted, err := strconv.Atoi(argument)
	if argument == "" {
		wanted = 1
	} else if err != nil {
		return fmt.Errorf(":restore takes a number from :sessions, not %q; for a file, use :load", argument)
	}
	n := 0
	for past := range p.config.Journal.Earlier() {
		if n++; n != wanted {
			continue
		}
		// Putting finished work under a session that is going well is more likely a slip than a wish.
		if argument == "" && !past.Unfinished() && len(p.session.Records()) > 0 {
			return errors.New("nothing waits to be restored; :sessions lists other sessions, " +
				"and :restore N adds one to this")
		}
		p.adopted = true
		return p.session.Adopt(past)
	}
	if n == 0 {
		return errors.New("there is no earlier session in this folder to restore")
	}
	return fmt.Errorf("there is no session %d; :sessions lists %d", wanted, n)
}

func (p *prompt) sessions(string) error {
	var rows [][]string
	for past := range p.config.Journal.Earlier() {
		state := ""
		if past.Saved {
			state = ", saved"
		} else if past.Unfinished() {
			state = ", unfinished"
		}
		if past.Damaged > 0 {
			state += ", damaged"
		}
		last := ""
		if n := len(past.Records); n > 0 {
			last = "last " + sandbox.Quote(past.Records[n-1].Entry.Source)
		}
		rows = append(rows, []string{
			strconv.Itoa(len(rows) + 1), humanize.Time(past.Ended), sandbox.Entries(len(past.Records)) + state, last,
		})
	}
	if len(rows) == 0 {
		p.notef("There are no earlier sessions in this folder.")
	}
	p.table(rows)
	return nil
}
