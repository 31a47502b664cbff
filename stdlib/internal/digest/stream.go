package digest

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"hash"
	"math"
	"slices"
	"strconv"
)

// longestNumber bounds the text that waits for its end. Anything longer is no float's spelling.
const longestNumber = 400

// A Stream sums up text as it is written. Numbers in it are rounded as by Digest.Float, and a run of spaces counts as
// one, since it pads numbers of varying length. The zero value is ready.
type Stream struct {
	hash    hash.Hash
	digest  Digest
	pending []byte // characters that may be a number
	blank   bool   // whether the last character was a space
}

func (s *Stream) Write(p []byte) (int, error) {
	if s.hash == nil {
		s.hash = sha256.New()
		s.digest.out = bufio.NewWriter(s.hash)
	}
	for _, c := range p {
		if continuesNumber(s.pending, c) {
			s.pending, s.blank = append(s.pending, c), false
			continue
		}
		s.endNumber()
		switch {
		case continuesNumber(nil, c):
			s.pending = append(s.pending, c)
		case c != '\r' && (c != ' ' || !s.blank):
			s.digest.out.WriteByte(c)
		}
		s.blank = c == ' '
	}
	return len(p), nil
}

func continuesNumber(number []byte, c byte) bool {
	switch n := len(number); {
	case n == longestNumber:
		return false
	case '0' <= c && c <= '9':
		return true
	case c == '-' || c == '+':
		return n == 0 || number[n-1] == 'e' || number[n-1] == 'E'
	default:
		return n > 0 && (c == '.' || c == 'e' || c == 'E')
	}
}

func (s *Stream) endNumber() {
	if len(s.pending) == 0 {
		return
	}
	// Whole numbers too large for a float's rounding errors to reach, such as ids, stay exact.
	if x, err := strconv.ParseFloat(string(s.pending), 64); err == nil && (math.Abs(x) < 1<<39 || !isWhole(s.pending)) {
		s.digest.largest = max(s.digest.largest, math.Abs(x), 1e-3)
		s.digest.Float(x)
	} else {
		s.digest.out.Write(s.pending)
	}
	s.pending = s.pending[:0]
}

func isWhole(number []byte) bool {
	for _, c := range number {
		if c == '.' || c == 'e' || c == 'E' {
			return false
		}
	}
	return true
}

// Sum is the digest of all that has been written, followed by more. It leaves the stream as it is.
func (s *Stream) Sum(more ...byte) string {
	s.Write(nil)
	s.digest.out.Flush()
	soFar, _ := s.hash.(hash.Cloner).Clone() // SHA-256 always can be
	rest := Stream{soFar, Digest{bufio.NewWriter(soFar), s.digest.largest}, slices.Clone(s.pending), s.blank}
	rest.Write(more)
	rest.endNumber()
	rest.digest.out.Flush()
	return fmt.Sprintf("%x", soFar.Sum(nil)[:8])
}
