package prompt

import "testing"

func TestLayOut(t *testing.T) {
	for width, want := range map[int]string{
		0:  "日本語  one two three four five six seven\nb\\a     x\n",
		32: "日本語  one two three four five\n        six seven\nb\\a     x\n",
		20: "日本語\n  one two three four\n  five six seven\nb\\a     x\n",
	} {
		if got := layOut([][]string{{"日本語", "one two three four five six seven"}, {"b\a", "x"}}, width); got != want {
			t.Errorf("at width %d, got\n%swant\n%s", width, got, want)
		}
	}
}
