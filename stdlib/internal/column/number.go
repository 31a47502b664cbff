package column

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/width"
)

// LargestExact is the last of the run of integers that a float64 holds exactly.
const LargestExact = 1 << 53

// Format spells x with the fewest digits that read back as x.
func Format(x float64) string {
	switch size := math.Abs(x); {
	case math.IsInf(x, 1):
		return "Inf"
	case size != 0 && size < 1e-6 || size >= LargestExact:
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// A Notation is a way to write numbers.
type Notation int

// The notations.
const (
	Point   Notation = iota // 1234.5
	Comma                   // 1234,5 or 1.234,5
	Grouped                 // 1234.5 or 1,234.5
	Either                  // 1234.5 or 1234,5, for text that was typed among a workbook's numbers
	Unsure                  // only what reads the same in all the others
)

var (
	groupedByComma = lazyPattern(`^[-+]?[1-9]\d{0,2}([,'’\x{a0}\x{202f}]\d{3})+(\.\d*)?$`)
	groupedByPoint = lazyPattern(`^[-+]?[1-9]\d{0,2}([.'’\x{a0}\x{202f}]\d{3})+(,\d*)?$`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Parse reads a number.
func (n Notation) Parse(text string) (float64, bool) {
	_, x, ok := n.respell(text)
	return x, ok
}

// respell reads a number, and also gives it as Point notation has it.
func (n Notation) respell(text string) (string, float64, bool) {
	if x, pointed, ok := parseShort(text); ok && (!pointed || n != Comma && n != Unsure) {
		return text, x, true
	}
	// PsychoPy writes a response time as a list of one.
	if len(text) > 2 && text[0] == '[' && text[len(text)-1] == ']' {
		text, n = text[1:len(text)-1], Point
	}
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "\xef\xbc") { // typed with an East Asian keyboard
		text = width.Narrow.String(text)
	}
	if rest, ok := strings.CutPrefix(text, "−"); ok {
		text = "-" + rest
	}
	if n == Either && strings.Contains(text, ",") {
		n = Comma
	}
	switch n {
	case Comma:
		if strings.ContainsFunc(text, isGroupMark) {
			if !groupedByPoint().MatchString(text) {
				return "", 0, false
			}
			text = without(text, isGroupMark)
		}
		text = strings.Replace(text, ",", ".", 1)
	case Grouped:
		if isMark := func(r rune) bool {
			return r == ',' ||
				r != '.' && isGroupMark(r)
		}; strings.ContainsFunc(text, isMark) {
			if !groupedByComma().MatchString(text) {
				return "", 0, false
			}
			text = without(text, isMark)
		}
	case Unsure:
		if Ambiguous(text) {
			return "", 0, false
		}
	}
	x, ok := parsePlain(text)
	return text, x, ok
}

func isGroupMark(r rune) bool {
	return r == '.' || r == '\'' || r == '’' || r == '\u00a0' || r == '\u202f'
}

func without(text string, drop func(rune) bool) string {
	return strings.Join(strings.FieldsFunc(text, drop), "")
}

// Ambiguous reports whether text is like 1,234 or 1.234, whose one mark may
// be a decimal mark or may group thousands.
func Ambiguous(text string) bool {
	text = strings.TrimLeft(text, "+-−")
	mark := len(text) - 4
	return mark >= 1 && mark <= 3 && (text[mark] == ',' || text[mark] == '.') &&
		text[0] != '0' && allDigits(text[:mark]) && allDigits(text[mark+1:])
}

func allDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return true
}

// parseShort reads the commonest cells, of up to 15 digits with perhaps a minus
// and a point. The digits and the power of ten are exact, so the quotient is
// rounded correctly.
func parseShort(text string) (x float64, pointed, ok bool) {
	body := strings.TrimPrefix(text, "-")
	whole, point := int64(0), -1
	if len(body) > 15 {
		return 0, false, false
	}
	for i := range len(body) {
		switch digit := body[i] - '0'; {
		case digit <= 9:
			whole = whole*10 + int64(digit)
		case body[i] == '.' && point < 0:
			point = i
		default:
			return 0, false, false
		}
	}
	if x, pointed = float64(whole), point >= 0; pointed {
		x /= math.Pow10(len(body) - 1 - point)
	}
	if len(body) < len(text) {
		x = -x
	}
	return x, pointed, body != "" && body != "."
}

// parsePlain is strconv.ParseFloat without what only Go takes for a number,
// such as 1_2 and 0x1p2, which in a data file are labels.
func parsePlain(text string) (float64, bool) {
	for i := range len(text) {
		if c := text[i]; (c < '0' || c > '9') && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return parseInfinity(text)
		}
	}
	if text == "" {
		return 0, false
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

func parseInfinity(text string) (float64, bool) {
	switch text {
	case "Inf", "+Inf", "inf", "Infinity":
		return math.Inf(1), true
	case "-Inf", "-inf", "-Infinity":
		return math.Inf(-1), true
	}
	return 0, false
}

// advice names the option that would make text a number, if one would.
func (n Notation) advice(text string) string {
	_, comma := Comma.Parse(text)
	_, point := Grouped.Parse(text)
	switch {
	case comma && point:
		return `; its mark may be a decimal mark or may group thousands: say which with read.Options{Decimal: "."} ` +
			`or {Decimal: ","}`
	case comma:
		return `; if the file has decimal commas, use read.Options{Decimal: ","}`
	case point:
		return `; if the file has decimal points, use read.Options{Decimal: "."}`
	case len(text) > 12 || strings.ContainsAny(text, "123456789"):
		return ""
	}
	return "; if that marks a missing value, list it in read.Options{Missing: …}"
}

// ParseBool reads true and false, also as Excel spells them in other languages.
func ParseBool(text string) (truth, ok bool) {
	switch text {
	case "true", "True", "TRUE", "WAHR", "VRAI", "VERO", "VERDADERO", "VERDADEIRO", "WAAR", "SANT", "SAND", "SANN",
		"TOSI", "PRAWDA", "PRAVDA", "ИСТИНА":
		return true, true
	case "false", "False", "FALSE", "FALSCH", "FAUX", "FALSO", "ONWAAR", "FALSKT", "FALSK", "USANN", "EPÄTOSI", "FAŁSZ",
		"NEPRAVDA", "ЛОЖЬ":
		return false, true
	}
	return false, false
}

// MeansMissing reports whether text marks a missing value in any column.
func MeansMissing(text string) bool {
	switch text {
	case "", "NA", "NaN", "N/A", "n/a", "<NA>", "#N/A", "#NULL!":
		return true
	}
	return false
}

// MeansNoNumber reports whether text marks a missing value among numbers.
// Among words, "None" or "null" is more likely a condition.
func MeansNoNumber(text string) bool {
	switch text {
	case "na", "nan", "NAN", "None", "none", "NONE", "null", "NULL", "undefined", ".", "[]", "#NV":
		return true
	}
	return MeansMissing(text)
}

// IsNumber reports whether text is a number in any notation.
func IsNumber(text string) bool {
	if _, ok := Grouped.Parse(text); ok {
		return true
	}
	_, ok := Comma.Parse(text)
	return ok
}

// IsValue reports whether text is a number, true or false.
func IsValue(text string) bool {
	_, truth := ParseBool(text)
	return truth || IsNumber(text)
}

// IsWord reports whether text is neither a value nor the mark of a missing one.
func IsWord(text string) bool { return !MeansNoNumber(text) && !IsValue(text) }
