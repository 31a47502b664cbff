package prompt

import (
	"regexp"
	"strings"
)

// habits answer what people type at other prompts, with or without a mark before it or () after it.
var habits = []struct {
	pattern string // compiled only for a refused line, which keeps starting quick
	answer  string // may use the pattern's groups
}{
	{habit(`exit|quit|q\(\)`), "To leave, type :quit or press Ctrl-D."},
	{habit(`help|\?`), "Commands start with a colon: type :help."},
	{habit(`\?\?\s*(\w+)`), "To search the documentation, type :find $1"},
	{habit(`\?\s*([\w.]+)|([\w.]+)\?|help\(([\w.]+)\)`), "For documentation, type :doc $1$2$3"},
	{`^[!%:](?:ls|dir)$|^list\.files\(\)$`, `To list files, type filepath.Glob("*").`},
	{habit(`ls|dir\(\)|whos?`), "To list what you have declared, type :vars."},
	{habit(`pwd|getwd`), "To see the current folder, type :allow."},
	{habit(`cd(?:\s+[\w./~"].*)?|setwd\(.*\)`),
		"The current folder is the one where cogpad was started. To reach another, type :allow FOLDER."},
	{habit(`clear|cls|clc`), "Ctrl-L clears the screen, and :reset forgets what you have declared."},
	{habit(`run\s+([\w./~"].*)|(?:source|include)\("(.+)"\)`), "To run a file here, type :load $1$2"},
	{habit(`time(?:it)?\s+(\w.*)|system\.time\((.+)\)`), "To time an entry, type :time $1$2"},
	{habit(`cogpad(?:\s+[\w-].*)?`),
		"That is a command for the shell, and this is already the prompt. Here, :load FILE runs a script."},
}

func habit(pattern string) string { return `^[%!:@]?(?:` + pattern + `)(?:\(\))?$` }

// habitHint returns what to type instead of a line that was refused, or "".
func habitHint(line string) string {
	line = strings.TrimSpace(line)
	for _, h := range habits {
		if typed := regexp.MustCompile(h.pattern); typed.MatchString(line) {
			return typed.ReplaceAllString(line, h.answer)
		}
	}
	return ""
}
