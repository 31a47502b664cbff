package chart

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/image/font/gofont/goregular"
	"pgregory.net/rapid"

	_ "cogpad/internal/seeded"
	"cogpad/stdlib/host"
	"cogpad/stdlib/show"
)

func newHost(t testing.TB, config host.Config) *host.Host {
	h, err := host.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	return h
}

func encoded(t *testing.T, c Chart, format string) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := c.Encode(newHost(t, host.Config{}), &out, format); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestPNGHasItsSizeAndResolution(t *testing.T) {
	file := encoded(t, Bar(trials, "Size", "RT").By("Group").Size(50.8, 50.8).DPI(100).Grey(), "png")
	pixels, err := png.Decode(bytes.NewReader(file))
	if err != nil || pixels.Bounds().Dx() != 200 {
		t.Fatal(pixels.Bounds(), err)
	}
	if _, chunk, _ := bytes.Cut(file, []byte("pHYs")); binary.BigEndian.Uint32(chunk) != 3937 {
		t.Errorf("%d pixels a metre, expected 3937", binary.BigEndian.Uint32(chunk))
	}
	for i := range 200 * 200 {
		if r, g, b, _ := pixels.At(i%200, i/200).RGBA(); r != g || g != b {
			t.Fatalf("pixel %d of a grey chart has colour", i)
		}
	}
}

func svgTexts(svg []byte) (texts []string, err error) {
	decoder := xml.NewDecoder(bytes.NewReader(svg))
	for {
		token, err := decoder.Token()
		if err == io.EOF {
			return texts, nil
		} else if err != nil {
			return nil, err
		}
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
}

func TestWordsStayTextInSVG(t *testing.T) {
	texts, err := svgTexts(encoded(t, Line(trials, "Size", "RT").Labels(`<script>&"ε"`, "a\x1b[2J\xff"), "svg"))
	if err != nil || !slices.Contains(texts, `<script>&"ε"`) || !slices.Contains(texts, `a\x1b[2J\xff`) {
		t.Errorf("got %q, %v", texts, err)
	}
}

func TestEveryBarKeepsItsName(t *testing.T) {
	var rows []trial
	for i := range 22 {
		rows = append(rows, trial{Group: fmt.Sprintf("%d|%d", i%9, i/9), RT: 1})
	}
	texts, _ := svgTexts(encoded(t, Bar(rows, "Group", "RT"), "svg"))
	for _, row := range rows {
		if !slices.Contains(texts, row.Group) {
			t.Errorf("no label %q", row.Group)
		}
	}
}

func TestPDFEmbedsFontsAndRepeats(t *testing.T) {
	c := Line(trials, "Size", "RT").By("Group").Title("Größe ε 😀").Size(101.6, 50.8)
	file := encoded(t, c, "pdf")
	if !bytes.Contains(file, []byte("/FontFile2")) || !bytes.Contains(file, []byte("/MediaBox [0 0 288.00 144.00]")) {
		t.Error("no embedded font, or not 4 by 2 inches")
	}
	if !bytes.Equal(file, encoded(t, c, "pdf")) {
		t.Error("the same chart gave different bytes")
	}
}

func TestFontFiles(t *testing.T) {
	var warnings strings.Builder
	dir := t.TempDir()
	os.WriteFile(filepath.Join(dir, "go.ttf"), goregular.TTF, 0o666)
	os.WriteFile(filepath.Join(dir, "cut.ttf"), goregular.TTF[:500], 0o666)
	h := newHost(t, host.Config{Dir: dir, Stderr: &warnings})
	c := Line(trials, "Size", "RT").Title("反応")
	if err := c.FontFile(h, "go.ttf").Encode(h, io.Discard, "pdf"); err != nil ||
		!strings.Contains(warnings.String(), `has no "反応"`) {
		t.Errorf("got %v and %q", err, &warnings)
	}
	if svg := encoded(t, c.FontFile(h, "go.ttf"), "svg"); !bytes.Contains(svg, []byte("font-family:'Go',sans-serif")) {
		t.Error("the SVG does not name the font")
	}
	if c.FontFile(h, "cut.ttf").Err() == nil {
		t.Error("half a font was accepted")
	}
}

// shown is a chart as text, and as it is recorded.
func shown(t testing.TB, c Chart, o show.Options) (screen, transcript string) {
	p, err := c.Picture(newHost(t, host.Config{}))
	if err != nil {
		t.Fatal(err)
	}
	return p.Sketch(o), p.Canonical()
}

func TestTranscriptFollowsTheDataAlone(t *testing.T) {
	withRT := func(rt float64) Chart { return Scatter(append([]trial{{RT: rt}}, trials...), "Size", "RT") }
	_, plain := shown(t, withRT(0.3), show.Options{})
	_, fancy := shown(t, withRT(math.Nextafter(0.3, 1)), show.Options{Width: 40, Color: true})
	_, other := shown(t, withRT(0.3001), show.Options{})
	if plain != fancy || plain == other || !strings.HasPrefix(plain, "scatter plot of RT by Size\ndigest ") {
		t.Errorf("got %q, %q and %q", plain, fancy, other)
	}
}

func TestBarsInText(t *testing.T) {
	screen, _ := shown(t, Bar(map[string][]any{"k": {"up", "down"}, "v": {3, -1}}, "k", "v"), show.Options{Width: 31})
	if expected := "v by k\nup   │     ██████████████    3\ndown │ ████                 −1\n"; screen != expected {
		t.Errorf("got\n%sexpected\n%s", screen, expected)
	}
}

// Any data either gets a message, or gives a well-formed picture and text within the terminal.
func TestAnyDataIsDrawnOrRefused(t *testing.T) {
	number := rapid.OneOf(rapid.Float64Range(0.1, 10), rapid.Float64(),
		rapid.SampledFrom([]float64{0, 1, 2, -1, math.NaN(), math.Inf(1), 1 + 1e-12, 1e308, 5e-324}))
	row := rapid.Custom(func(t *rapid.T) trial {
		return trial{rapid.IntRange(0, 11).Draw(t, "who"), rapid.StringN(0, 20, -1).Draw(t, "group"),
			number.Draw(t, "size"), number.Draw(t, "rt")}
	})
	h := newHost(t, host.Config{})
	rapid.Check(t, func(r *rapid.T) {
		rows, x := rapid.SliceOfN(row, 1, 12).Draw(r, "rows"),
			rapid.SampledFrom([]string{"Size", "Who", "Group"}).Draw(r, "x")
		pick := rapid.SampledFrom([]Chart{Line(rows, x, "RT"), Bar(rows, x, "RT"), Scatter(rows, x, "RT"),
			Points(rows, x, "RT"), Histogram(rows, "RT"), Heat(rows, x, "Who", "RT")})
		c := pick.Draw(r, "chart")
		for _, change := range rapid.SliceOfN(rapid.SampledFrom([]func(Chart) Chart{
			Chart.LogX, Chart.LogY, Chart.Grey, Chart.Trend,
			func(c Chart) Chart { return c.By("Group") }, func(c Chart) Chart { return c.By("Who") },
			func(c Chart) Chart { return c.Split("Who") }, func(c Chart) Chart { return c.PlusMinus("Size") },
			func(c Chart) Chart { return c.YRange(5, 1) }, func(c Chart) Chart { return c.XRange(1, 2) },
			func(c Chart) Chart { return c.Add(pick.Draw(r, "layer")) },
		}), 0, 3).Draw(r, "changes") {
			c = change(c)
		}
		if c.Err() != nil {
			return
		}
		width := rapid.IntRange(31, 100).Draw(r, "width")
		screen, _ := shown(t, c, show.Options{Width: width, Color: rapid.Bool().Draw(r, "color")})
		for line := range strings.Lines(screen) {
			if ansi.StringWidth(line) > width {
				r.Fatalf("%q is wider than %d", line, width)
			}
		}
		var svg bytes.Buffer
		if err := c.Encode(h, &svg, "svg"); err != nil {
			if !strings.Contains(err.Error(), "leaves no room") {
				r.Fatal(err)
			}
			return
		}
		if _, err := svgTexts(svg.Bytes()); err != nil ||
			regexp.MustCompile(`(d|x|y)="[^"]*(NaN|Inf)`).Match(svg.Bytes()) {
			r.Fatalf("%v in\n%s", err, &svg)
		}
	})
}

func BenchmarkMillionRows(b *testing.B) {
	rows := make([]trial, 1_000_000)
	for i := range rows {
		rows[i] = trial{i % 100, []string{"young", "old"}[i%2], float64(i % 9), float64(i % 997)}
	}
	h := newHost(b, host.Config{})
	for b.Loop() {
		if err := Line(rows, "Size", "RT").By("Group").Per("Who").Encode(h, io.Discard, "pdf"); err != nil {
			b.Fatal(err)
		}
	}
}
