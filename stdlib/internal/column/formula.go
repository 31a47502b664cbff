package column

import "strings"

// Guard puts an apostrophe before text that a spreadsheet opening a CSV file
// would run as a formula. Unguard undoes it.
func Guard(text string) string {
	if likeFormula(text) {
		return "'" + text
	}
	return text
}

// Unguard removes the apostrophe that Guard adds.
func Unguard(text string) string {
	if strings.HasPrefix(text, "'") && likeFormula(text) {
		return text[1:]
	}
	return text
}

// likeFormula looks past apostrophes, so that guarding loses nothing.
func likeFormula(text string) bool {
	text = strings.TrimLeft(text, "' \t\r\n")
	if len(text) < 2 || !strings.Contains("=+-@", text[:1]) {
		return false
	}
	_, number := parsePlain(text)
	return !number
}
