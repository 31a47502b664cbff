package jsontable

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

func FuzzMembers(f *testing.F) {
	f.Add(`{"a\\": [1, "]"], "b\"" :{"c":null} ,"":-1e3}`)
	f.Fuzz(func(t *testing.T, text string) {
		var expected map[string]json.RawMessage
		text = strings.TrimSpace(text)
		if json.Unmarshal([]byte(text), &expected) != nil || expected == nil || !utf8.ValidString(text) {
			return
		}
		got := map[string]string{}
		for _, m := range members(member{value: text}) {
			got[norm.NFC.String(m.name)] = text[m.offset:m.end()]
		}
		for name, value := range expected {
			if len(got) == len(expected) && got[norm.NFC.String(name)] != string(value) || len(got) == 0 {
				t.Errorf("got %q, expected %q", got, expected)
			}
		}
	})
}
