// Notices writes the licences of all that is built into cogpad on any system: Go itself, each module, and their fonts.
//
//	go run ./tools/notices FILE
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: notices FILE")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// A listed is what the go command says of a package.
type listed struct {
	Dir, Root string
	Standard  bool
	Module    struct {
		Path, Version, Dir string
		Main               bool
	}
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents|ofl|unlicense)`)

func run(out string) error {
	licences := map[string]map[string]bool{} // the paths of each component's files
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "-json=Dir,Root,Standard,Module", "cogpad")
		list.Env, list.Stderr = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"), os.Stderr
		text, err := list.Output()
		if err != nil {
			return err
		}
		for packages := json.NewDecoder(bytes.NewReader(text)); packages.More(); {
			var p listed
			if err := packages.Decode(&p); err != nil {
				return err
			}
			component, top := p.Module.Path+" "+p.Module.Version, p.Module.Dir
			if p.Standard {
				component, top = "The Go standard library", p.Root
			} else if p.Module.Main {
				continue
			}
			if licences[component] == nil {
				licences[component] = map[string]bool{}
			}
			for _, path := range licencesOf(p.Dir, top) {
				licences[component][path] = true
			}
		}
	}
	text, err := compose(licences)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(out), 0o777); err != nil {
		return err
	}
	return os.WriteFile(out, text, 0o666)
}

// licencesOf looks in a package's folder and in those above it, up to top. A font has a licence of its own there, and
// some modules keep those of borrowed code in a folder.
func licencesOf(dir, top string) (paths []string) {
	for ; strings.HasPrefix(dir, top); dir = filepath.Dir(dir) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			switch {
			case entry.IsDir() && strings.Contains(strings.ToLower(entry.Name()), "licenses"):
				inside, _ := filepath.Glob(filepath.Join(path, "*"))
				paths = append(paths, inside...)
			case entry.Name() == "ttfs": // where the Go fonts keep theirs
				paths = append(paths, filepath.Join(path, "README"))
			case !entry.IsDir() && licenceName.MatchString(entry.Name()) && filepath.Ext(path) != ".go":
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func compose(licences map[string]map[string]bool) ([]byte, error) {
	var text bytes.Buffer
	text.WriteString("cogpad holds the software and fonts below, each under its own terms.\n")
	text.WriteString("It is based in part on the work of the FreeType Team, under the FreeType License.\n")
	for _, component := range slices.Sorted(maps.Keys(licences)) {
		if len(licences[component]) == 0 {
			return nil, fmt.Errorf("%s has no licence file", component)
		}
		for _, path := range slices.Sorted(maps.Keys(licences[component])) {
			terms, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "\n%s\n%s: %s\n\n%s\n",
				strings.Repeat("=", 80), component, filepath.Base(path), bytes.TrimSpace(terms))
		}
	}
	return text.Bytes(), nil
}
