package workbook

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"cogpad/stdlib/internal/column"
)

// A meaning is what a number format says that a cell's number is.
type meaning string

const (
	plainNumber meaning = ""
	date        meaning = "<date>" // perhaps with a time
	timeOfDay   meaning = "<time>"
	duration    meaning = "<duration>"
)

// builtInMeaning is for the formats that a file gives only by number. Those from 27 to 36 and from 50 are Asian.
func builtInMeaning(id int) meaning {
	within := func(from, to int) bool { return id >= from && id <= to }
	switch {
	case id == 46 || id == 79:
		return duration
	case within(18, 21) || within(32, 33) || within(45, 47) || within(75, 76) || within(78, 80):
		return timeOfDay
	case within(14, 22) || within(27, 36) || within(50, 58) || within(71, 81):
		return date
	}
	return plainNumber
}

// meaningOf reads a format's code, such as hh"h"mm or 0.0" msec".
func meaningOf(code string) meaning {
	parser := nfp.NumberFormatParser()
	var letters string
	for _, section := range parser.Parse(code) {
		for _, token := range section.Items {
			switch token.TType {
			case nfp.TokenTypeElapsedDateTimes:
				return duration
			case nfp.TokenTypeDateTimes:
				letters += strings.ToLower(token.TValue)
			case nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeGeneral:
				if letters == "" { // the letters that follow are a unit with no quotes round it
					return plainNumber
				}
			}
		}
	}
	switch {
	case letters == "":
		return plainNumber
	case strings.ContainsAny(letters, "hs") && !strings.ContainsAny(letters, "yde"):
		return timeOfDay
	}
	return date
}

// labelFormats makes each cell show its format's meaning in place of its number, since the library's
// stream of rows does not say which format a cell has. It reports whether any is of a date or a time.
func labelFormats(book *excelize.File) (timed bool, err error) {
	styles := book.Styles
	if styles == nil || styles.CellXfs == nil {
		return false, nil
	}
	custom := map[int]meaning{}
	if styles.NumFmts != nil {
		for _, format := range styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = meaningOf(format.FormatCode)
		}
	}
	labels := map[meaning]*int{plainNumber: nil}
	for i := range len(styles.CellXfs.Xf) {
		id := styles.CellXfs.Xf[i].NumFmtID
		if id == nil {
			continue
		}
		m, ok := custom[*id]
		if !ok {
			m = builtInMeaning(*id)
		}
		if _, made := labels[m]; !made {
			code := fmt.Sprintf("%[1]q;%[1]q;%[1]q", m)
			style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
			if err != nil {
				return false, err
			}
			labels[m] = styles.CellXfs.Xf[style].NumFmtID
		}
		styles.CellXfs.Xf[i].NumFmtID = labels[m]
	}
	return len(labels) > 1, nil
}

// cellValue spells a cell from what is stored and what is shown once labelFormats has run.
func cellValue(stored, shown string, from1904 bool) string {
	const lastDay, longestInterval = 2_958_465, 1000 // the end of the year 9999; days
	days, number := column.Point.Parse(stored)
	switch m := meaning(strings.TrimPrefix(shown, "-")); {
	case !number:
		return stored
	case shown == "TRUE" || shown == "FALSE":
		return shown
	case math.Abs(days) > lastDay:
	case m == duration, m == timeOfDay && days < longestInterval, m == date && days >= 0 && days < 1 && !from1904:
		return spellDuration(days)
	case (m == date || m == timeOfDay) && days >= 0:
		return spellDate(days, from1904)
	}
	if len(stored) > 16 && strings.Contains(stored, ".") || strings.Contains(stored, "E-") {
		return column.Format(days) // Excel stores 1.1 as 1.1000000000000001, and 0.001 as 1E-3
	}
	return stored
}

const millisecondsADay = 86_400_000

func spellDuration(days float64) string {
	ms := int64(math.Round(math.Abs(days) * millisecondsADay))
	text := fmt.Sprintf("%02d:%s", ms/3_600_000, time.UnixMilli(ms).UTC().Format("04:05.999"))
	if days < 0 {
		return "-" + text
	}
	return text
}

func spellDate(days float64, from1904 bool) string {
	origin := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		origin = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 61 { // Excel counts a 29 February 1900
		days++
	}
	ms := int64(math.Round(days * millisecondsADay))
	moment := time.UnixMilli(origin.UnixMilli() + ms).UTC()
	if ms%millisecondsADay == 0 {
		return moment.Format(time.DateOnly)
	}
	return moment.Format("2006-01-02 15:04:05.999")
}
