package prompt

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cogpad/stdlib/disk"
)

func within(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}

// folders are those that scripts may read and write.
func (p *prompt) folders() []string {
	return append([]string{p.config.Dir}, p.session.Settings().Allow...)
}

// reaches reports whether folder lies in one that scripts may read and write, or in one of the others.
func (p *prompt) reaches(folder string, others ...string) bool {
	return slices.ContainsFunc(append(p.folders(), others...), func(root string) bool { return within(root, folder) })
}

// agreesToNewWorker asks a person, if a new worker would cost them time or work.
func (p *prompt) agreesToNewWorker(action string) bool {
	stakes := p.session.Stakes()
	if p.terminal == nil || len(stakes) == 0 {
		return true
	}
	p.notef("%s takes a new worker process.\n  %s", action, strings.Join(stakes, "\n  "))
	return p.terminal.confirm("Go on?")
}

func (p *prompt) allow(argument string) error {
	if argument == "" {
		p.printf("%s\n", strings.Join(p.folders(), "\n"))
		return nil
	}
	path := pathIn(argument)
	if unquoted, err := strconv.Unquote(argument); err == nil && strings.Contains(argument, `\\`) {
		path = unquoted // a Windows path, as the refusal quoted it
	}
	folder, err := disk.RealFolder(path)
	if err != nil {
		return err
	}
	if p.reaches(folder) {
		p.notef("Scripts can already reach %s.", folder)
		return nil
	}
	if !p.agreesToNewWorker("Allowing a folder") {
		return errors.New("nothing was changed; you could copy the files into the current folder instead")
	}
	p.notef("Scripts can now read and write %s.", folder)
	return p.session.Allow(folder)
}
