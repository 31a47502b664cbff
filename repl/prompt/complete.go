package prompt

import (
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cogpad/scripts"
)

// complete is liner's completer. The cursor counts runes.
func (p *prompt) complete(line string, cursor int) (head string, words []string, tail string) {
	runes := []rune(line)
	before, tail := string(runes[:cursor]), string(runes[cursor:])
	code := fromEditor.Replace(before)
	if strings.TrimSpace(code[strings.LastIndex(code, "\n")+1:]) == "" || p.splitter.InText() {
		return before, []string{tabText}, tail
	}
	var partial string
	name, argument, spaced := strings.Cut(strings.TrimLeft(code, " \t"), " ")
	if p.splitter.Pending() || !strings.HasPrefix(name, ":") {
		partial, words = p.completeCode(strings.Join(append(slices.Clone(p.terminal.typed), code), "\n"))
	} else if !spaced {
		partial, words = name, startingWith(name, commandNames())
	} else if c, ok := findCommand(name); ok && c.complete != nil {
		partial, words = c.complete(p, strings.TrimLeft(argument, " "))
	}
	head, ok := strings.CutSuffix(before, partial)
	if !ok {
		return before, nil, tail
	}
	return head, words, tail
}

func startingWith(prefix string, words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, prefix) })
}

// completeCode returns the end of source that is being completed, and the words that could replace it.
func (p *prompt) completeCode(source string) (partial string, words []string) {
	if text, ok := openString(source); ok {
		return completePath(text, false)
	}
	start, words := p.session.Complete(source, len(source))
	if len(words) == 0 {
		return "", nil
	}
	return source[start:], words
}

// openString returns the content of the string literal in which source ends, if it does.
func openString(source string) (text string, open bool) {
	var lexer scanner.Scanner
	notice := func(at token.Position, problem string) {
		if strings.HasSuffix(problem, "string literal not terminated") && !strings.Contains(source[at.Offset:], "\n") {
			text, open = source[at.Offset+1:], true
		}
	}
	lexer.Init(token.NewFileSet().AddFile("", -1, len(source)), []byte(source), notice, 0)
	for {
		if _, tok, _ := lexer.Scan(); tok == token.EOF {
			return text, open
		}
	}
}

func completePath(path string, onlyFolders bool) (partial string, words []string) {
	folder, partial := filepath.Split(path)
	entries, _ := os.ReadDir(expandHome(folder) + ".")
	for _, entry := range entries {
		name := entry.Name()
		// liner prints candidates as they are, and a quote would end the literal.
		unsafe := strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) || r == '"' || r == '\\' })
		if !strings.HasPrefix(name, partial) || partial == "" && name[0] == '.' || unsafe {
			continue
		}
		if info, err := os.Stat(expandHome(folder) + name); err == nil && info.IsDir() {
			words = append(words, name+"/")
		} else if !onlyFolders {
			words = append(words, name)
		}
	}
	return partial, words
}

func (*prompt) completeFile(path string) (string, []string)   { return completePath(path, false) }
func (*prompt) completeFolder(path string) (string, []string) { return completePath(path, true) }

func (p *prompt) completeTopic(name string) (string, []string) {
	if strings.HasPrefix(name, ":") {
		return name, startingWith(name, commandNames())
	}
	return p.completeCode(name)
}

func (*prompt) completeSwitch(word string) (string, []string) {
	return word, startingWith(word, []string{"on", "off"})
}

func (*prompt) completeScript(path string) (string, []string) {
	partial, words := completePath(path, false)
	for _, shipped := range scripts.List() {
		if strings.HasPrefix(shipped.Name, path) {
			words = append(words, shipped.Name)
		}
	}
	return partial, words
}
