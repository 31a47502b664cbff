package read

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"cogpad/internal/report"
	"cogpad/models/tensor"
	"cogpad/stdlib/host"
	"cogpad/stdlib/internal/column"
	"cogpad/stdlib/read/internal/source"
)

const (
	mostVectorNumbers = 250_000_000
	longestVectorLine = 4 << 20
)

// Vectors reads word vectors in the text format of word2vec, fastText or GloVe:
// a word and its numbers on each line, perhaps below a line with their counts.
// The limit is 250 million numbers, which take 2 GB; Options.Words reads just
// the first, most frequent words of a larger file.
func Vectors(h *host.Host, path string) (tensor.Vectors, error) { return Options{}.Vectors(h, path) }

// Vectors is read.Vectors with these options, of which Encoding and Words apply.
func (o Options) Vectors(h *host.Host, path string) (tensor.Vectors, error) {
	in := inputOf(h, path, o)
	if o.Words < 0 {
		return nil, fmt.Errorf("the option Words is %d; expected a count, or 0 for all", o.Words)
	}
	if in.Extension() == ".bin" {
		return nil, in.Errorf("this is word2vec's binary format; " +
			"save it as text, in gensim with save_word2vec_format(name, binary=False)")
	}
	s, err := in.Open(math.MaxInt64)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	decoded, err := in.Decode(s)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(decoded)
	lines.Buffer(make([]byte, 1<<16), longestVectorLine)
	lines.Split(splitLines)
	v := vectorReader{in: in, vectors: tensor.Vectors{}, announced: -1}
	for v.line = 1; (o.Words == 0 || len(v.vectors) < o.Words) && lines.Scan(); v.line++ {
		if err := v.add(lines.Text()); err != nil {
			return nil, err
		}
		if v.line%10_000 == 0 {
			report.Progress(h.Context(), "reading vectors", len(v.vectors), v.expected())
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, in.ErrorAt(v.line, "this line is longer than %d MB, which is the limit", longestVectorLine>>20)
	} else if err != nil {
		return nil, in.Errorf("%w", err)
	}
	return v.finish()
}

// splitLines is bufio.ScanLines that also ends a line at a lone CR.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	advance, line, err := bufio.ScanLines(data, atEOF)
	within := line
	if advance == 0 && len(data) > 0 {
		within = data[:len(data)-1] // a last CR may yet be followed by LF
	}
	if end := bytes.IndexByte(within, '\r'); end >= 0 {
		return end + 1, data[:end], nil
	}
	return advance, line, err
}

type vectorReader struct {
	in                   input
	vectors              tensor.Vectors
	line, length         int
	announced            int // words, or -1 if no line counts them
	repeats, firstRepeat int
}

func (v *vectorReader) expected() int {
	if v.in.Words > 0 && (v.announced < 0 || v.in.Words < v.announced) {
		return v.in.Words
	}
	return max(v.announced, 0)
}

func (v *vectorReader) add(line string) error {
	if err := v.in.CheckText(line, v.line); err != nil {
		return err
	}
	// Other spaces than these occur within the words of published files.
	fields := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
	if len(fields) == 0 || source.Trim(line) == "" {
		return nil
	}
	numbers := 0
	if line[0] == '#' || v.length == 0 || len(fields) != v.length+1 {
		for numbers < len(fields)-1 && column.IsNumber(fields[len(fields)-1-numbers]) {
			numbers++
		}
	}
	// # is a word too, if a vector follows it.
	if line[0] == '#' && (numbers == 0 || numbers < len(fields)-1) || source.IsFence(line) && len(fields) == 1 {
		return nil
	}
	if v.length == 0 {
		if counted, err := v.start(fields); counted || err != nil {
			return err
		}
	}
	words := len(fields) - v.length
	if words < 1 || words > 1 && column.IsNumber(fields[words-1]) {
		return v.in.ErrorAt(v.line, "%s has %s; expected %d, like the other words", column.Quote(fields[0]),
			column.Counted(len(fields)-1, "number"), v.length)
	}
	return v.store(norm.NFC.String(strings.Clone(strings.Join(fields[:words], " "))), fields[words:])
}

// start learns the vectors' length, and reports whether the line only counts them.
func (v *vectorReader) start(fields []string) (bool, error) {
	first := slices.IndexFunc(fields[1:], column.IsNumber)
	if first < 0 || column.IsNumber(fields[0]) && strings.Contains(fields[0], ".") {
		return false, v.in.ErrorAt(v.line, "expected a word and its numbers, parted by spaces or tabs; found %s",
			column.Quote(strings.Join(fields, " ")))
	}
	v.length = len(fields) - 1 - first
	words, wordsErr := strconv.Atoi(fields[0])
	length, lengthErr := strconv.Atoi(fields[1])
	if len(fields) > 2 || wordsErr != nil || lengthErr != nil || words < 0 || length < 1 {
		return false, nil
	}
	v.announced, v.length = words, length
	return true, v.checkSize(v.expected())
}

func (v *vectorReader) checkSize(words int) error {
	if fit := mostVectorNumbers / v.length; words > fit {
		return v.in.Errorf("the vectors have more than %d million numbers, which is the limit; "+
			"read the first words with read.Options{Words: %d}",
			mostVectorNumbers/1_000_000, min(fit, 100_000))
	}
	return nil
}

func (v *vectorReader) store(word string, fields []string) error {
	vector := make([]float64, len(fields))
	for i, field := range fields {
		x, ok := column.Point.Parse(field)
		if !ok || math.IsInf(x, 0) {
			return v.in.ErrorAt(v.line, "number %d of %s is %s; expected a finite number, with a decimal point", i+1,
				column.Quote(word), column.Quote(field))
		}
		vector[i] = x
	}
	if _, repeated := v.vectors[word]; !repeated {
		v.vectors[word] = vector
	} else if v.repeats++; v.repeats == 1 {
		v.firstRepeat = v.line
	}
	return v.checkSize(len(v.vectors))
}

func (v *vectorReader) finish() (tensor.Vectors, error) {
	if len(v.vectors) == 0 {
		return nil, v.in.Errorf("the file has no vectors")
	}
	if v.repeats > 0 {
		v.in.WarnAt(v.firstRepeat, "this word came before; a word keeps its first vector (%d left out in all)",
			v.repeats)
	}
	if found := len(v.vectors) + v.repeats; v.announced >= 0 && found != v.announced && len(v.vectors) != v.in.Words {
		v.in.Warn("the first line counts %d words, but the file has %d", v.announced, found)
	}
	return v.vectors, nil
}
