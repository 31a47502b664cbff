package prompt

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Keys as liner knows them.
const (
	keyHome, keyEnd           = "\x01", "\x05"
	keyLeft, keyRight         = "\x1b[D", "\x1b[C"
	keyWordLeft, keyWordRight = "\x1bb", "\x1bf"
	keyDelete, keyDeleteWord  = "\x1b[3~", "\x1bd"
	keyBackTab                = "\x1b[Z"
	keyInsert                 = "\x1b[2~" // does nothing but end a search or a completion
)

// A move is a key that liner cannot act on, since it knows only one line. The keyboard
// types the move, which is an invisible character, at the cursor, and then presses Enter.
type move rune

const (
	moveUp move = 0xE01E0 + iota // Unicode's last variation selectors, which have no width and which no text uses
	moveDown
	moveOlder
	moveNewer
	moveBreak
	moveErase
	moveClear
	moveRedraw
)

func (m move) keys() string { return keyInsert + string(m) + "\r" }

func isMove(r rune) bool { return rune(moveUp) <= r && r <= rune(moveRedraw) }

var (
	// A sequence has an Escape of its own in front for Alt in some terminals.
	// The Linux console's function keys have "[[".
	escapeSequence = regexp.MustCompile(`^(\x1b?)\x1b(\[\[|\[|O)([0-9;:<=>?]*)([$@-~]|$)`)
	// Home and End, among others, have both a number and a letter.
	letterOfNumber = map[string]string{"1": "H", "7": "H", "4": "F", "8": "F"}
)

// readEscape translates the escape sequence that starts input, for liner would type most of them as text.
// Its length is 0 if there is none, and -1 if the rest of it is on its way.
func readEscape(input []byte) (keys string, length int) {
	if input[0] != ansi.ESC {
		return "", 0
	}
	found := escapeSequence.FindSubmatch(input)
	if found == nil {
		return "", 0
	} else if len(found[4]) == 0 {
		return "", -1
	}
	number, modifier, _ := strings.Cut(string(found[3]), ";")
	name, byWord := string(found[4]), len(found[1]) > 0
	switch {
	case string(found[2]) == "[[":
		name = ""
	case strings.Contains("~^$@", name): // rxvt ends with ^ for Ctrl, $ for Shift and @ for both
		name, byWord = cmp.Or(letterOfNumber[number], number), byWord || name == "^" || name == "@"
	case strings.Contains("abcd", name): // and has these for Shift-arrows, or after O for Ctrl-arrows
		name, byWord = strings.ToUpper(name), byWord || string(found[2]) == "O"
	case modifier == "":
		modifier = number
	}
	byWord = byWord || modifier != "" && modifier != "1" && modifier != "2" // 2 is Shift, and the rest have Ctrl or Alt
	if byWord {
		if keys, ok := map[string]string{"C": keyWordRight, "D": keyWordLeft, "3": keyDeleteWord}[name]; ok {
			return keys, len(found[0])
		}
	}
	return map[string]string{
		"A": moveUp.keys(), "B": moveDown.keys(), "C": keyRight, "D": keyLeft,
		"H": keyHome, "F": keyEnd, "Z": keyBackTab, "3": keyDelete, "5": moveOlder.keys(), "6": moveNewer.keys(),
	}[name], len(found[0])
}
