package prompt

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/peterh/liner"

	"cogpad/repl/batch"
)

// historyFile's name carries its format: one quoted entry on each line.
const historyFile = "history.1"

// longestRecalled keeps pasted data from slowing every later start.
const longestRecalled = 32 << 10

// A history holds what was typed, in this session and earlier ones. Losing it
// loses no work, so failures to read and write it pass in silence.
type history struct {
	path    string // "" keeps nothing on disk
	entries []string
}

func loadHistory(stateDir string) *history {
	if stateDir == "" {
		return &history{}
	}
	h := &history{path: filepath.Join(stateDir, historyFile)}
	content, _ := os.ReadFile(h.path)
	lines := strings.SplitAfter(string(content), "\n")
	recent := lines[max(len(lines)-1-liner.HistoryLimit, 0):]
	for _, line := range recent {
		if entry, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			h.entries = append(h.entries, entry)
		}
	}
	if len(lines) > 2*liner.HistoryLimit {
		batch.WriteFile(h.path, strings.Join(recent, ""))
	}
	return h
}

// add reports whether the entry was worth keeping.
func (h *history) add(entry string) bool {
	if strings.TrimSpace(entry) == "" || len(entry) > longestRecalled ||
		len(h.entries) > 0 && h.entries[len(h.entries)-1] == entry {
		return false
	}
	if h.entries = append(h.entries, entry); h.path == "" {
		return true
	}
	// One append for each entry lets several prompts share the file.
	os.MkdirAll(filepath.Dir(h.path), 0o700)
	if file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		file.WriteString(strconv.Quote(entry) + "\n")
		file.Close()
	}
	return true
}
