// Package scripts holds the replications and worked examples that ship in the binary.
package scripts

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.cog
var files embed.FS

// A Script is one shipped example.
type Script struct {
	Name    string // its file's name, without .cog
	Summary string // its first line, a comment
	Source  string
}

// List returns the scripts in order of name.
func List() []Script {
	entries, _ := fs.ReadDir(files, ".") // embedded files cannot fail to read
	all := make([]Script, len(entries))
	for i, entry := range entries {
		all[i], _ = Find(strings.TrimSuffix(entry.Name(), ".cog"))
	}
	return all
}

// Find returns the script of that name, if there is one.
func Find(name string) (Script, bool) {
	source, err := files.ReadFile(name + ".cog")
	first, _, _ := strings.Cut(string(source), "\n")
	return Script{name, strings.TrimSpace(strings.TrimPrefix(first, "//")), string(source)}, err == nil
}
