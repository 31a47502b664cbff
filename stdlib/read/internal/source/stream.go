package source

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/ulikunitz/xz"

	"cogpad/internal/suggest"
)

// A Stream is a file's decompressed bytes, up to a limit and until the entry is interrupted.
type Stream struct {
	io.Closer
	ctx         context.Context
	source      io.Reader
	compressed  bool
	size        int64 // on disk, until measure has found the true one
	read, limit int64
}

// TooLarge is the refusal of a file with more bytes than its limit.
func TooLarge(limit int64) error {
	return fmt.Errorf("the file is too large: the limit for its kind is %d MB, once decompressed", limit>>20)
}

func (s *Stream) Read(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := s.source.Read(p)
	if s.read += int64(n); s.read > s.limit {
		return n, TooLarge(s.limit)
	}
	if s.compressed && err != nil && err != io.EOF {
		err = damagedArchive(err)
	}
	return n, err
}

func damagedArchive(cause error) error {
	return fmt.Errorf("this compressed file is damaged or cut short (%w)", cause)
}

// Open starts to read the file. One that is too large is refused unopened, so that the host need not fingerprint it.
func (in File) Open(limit int64) (*Stream, error) {
	info, err := in.Host.Stat(in.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, in.Errorf("%w%s", fs.ErrNotExist, in.nearestFile())
	case err != nil: // opening it gives the better message
	case info.IsDir():
		pattern := filepath.ToSlash(filepath.Join(in.Path, "*.csv"))
		return nil, in.Errorf("this is a folder; to read its tables as one, use read.Tables(%q)", pattern)
	case info.Size() > limit:
		return nil, in.Errorf("%w", TooLarge(limit))
	}
	file, err := in.Host.Open(in.Path)
	if err != nil {
		return nil, err
	}
	s := &Stream{Closer: file, ctx: in.Host.Context(), limit: limit}
	if info != nil {
		s.size = info.Size()
	}
	if err := s.decompress(bufio.NewReaderSize(file, 1<<16)); err != nil {
		file.Close()
		return nil, in.Errorf("%w", err)
	}
	return s, nil
}

// decompress goes by the first bytes, since R gives every compression the same extension.
func (s *Stream) decompress(file *bufio.Reader) (err error) {
	start, _ := file.Peek(17) // reading reports an error
	s.compressed = true
	switch {
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		s.source, err = gzip.NewReader(file)
	case bytes.HasPrefix(start, []byte("BZh")) && bytes.Index(start, []byte("1AY&SY")) == 4:
		s.source = bzip2.NewReader(file)
	case bytes.HasPrefix(start, []byte("\xfd7zXZ\x00")):
		// The library allocates whatever dictionary a block asks for. Code 28 is 64 MB, as xz -9 has it.
		if len(start) == 17 && string(start[13:16]) == "\x00\x21\x01" && start[16] > 28 {
			return errors.New("this xz file needs a dictionary of more than 64 MB, which is the limit; unpack it first")
		}
		s.source, err = xz.NewReader(file)
	case bytes.HasPrefix(start, []byte("\x28\xb5\x2f\xfd")):
		return errors.New("this file is compressed with zstd; expected gzip, bzip2, xz or no compression")
	default:
		s.source, s.compressed = file, false
	}
	if err != nil {
		return damagedArchive(err)
	}
	return nil
}

func (in File) nearestFile() string {
	folder, name := filepath.Split(in.Path)
	entries, _ := in.Host.ReadDir(filepath.Clean(folder)) // only for a hint
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if nearest := suggest.Nearest(name, names); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", folder+nearest)
	}
	return ""
}

// measure is Open with the true size known. A large compressed file is unpacked
// once just to count its bytes, so that one past the limit takes no memory.
func (in File) measure(limit int64) (*Stream, error) {
	const small = 32 << 20
	s, err := in.Open(limit)
	if err != nil || !s.compressed {
		return s, err
	}
	start, err := io.ReadAll(io.LimitReader(s, small))
	if err == nil && len(start) < small {
		s.source, s.size, s.read = bytes.NewReader(start), s.read, 0
		return s, nil
	}
	defer s.Close()
	if err == nil {
		_, err = io.Copy(io.Discard, s)
	}
	if err != nil {
		return nil, in.Errorf("%w", err)
	}
	again, err := in.Open(limit)
	if err == nil {
		again.size = s.read
	}
	return again, err
}

// Bytes is the whole file.
func (in File) Bytes(limit int64) ([]byte, error) {
	s, err := in.measure(limit)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	content := bytes.NewBuffer(make([]byte, 0, s.size+bytes.MinRead))
	if _, err := content.ReadFrom(s); err != nil {
		return nil, in.Errorf("%w", err)
	}
	return content.Bytes(), nil
}
