package sweep

import (
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
)

// A Shard is the points whose number leaves K when divided by N.
type Shard struct{ K, N int }

// Whole is the shard that holds every point.
var Whole = Shard{0, 1}

// ParseShard reads "K/N".
func ParseShard(text string) (Shard, error) { return parseShard(text, "/") }

func parseShard(text, separator string) (Shard, error) {
	before, after, _ := strings.Cut(text, separator)
	k, errK := strconv.Atoi(before)
	n, errN := strconv.Atoi(after)
	switch {
	case errK != nil || errN != nil || n < 1 || n > MostPoints:
		return Shard{}, fmt.Errorf("expected K/N, such as 0/4, but got %q", text)
	case k < 0 || k >= n:
		return Shard{}, fmt.Errorf("the shard K counts from 0, so %d shards are 0/%[1]d to %[2]d/%[1]d, but got %[3]q",
			n, n-1, text)
	}
	return Shard{k, n}, nil
}

func (s Shard) fileName() string { return fmt.Sprintf("%d-of-%d", s.K, s.N) }

func (s Shard) overlaps(other Shard) bool {
	divisor := new(big.Int).GCD(nil, nil, big.NewInt(int64(s.N)), big.NewInt(int64(other.N)))
	return (s.K-other.K)%int(divisor.Int64()) == 0
}

// claim keeps two processes from working on the same points, until release or
// the process's end. Some cluster file systems have no locks, and there it lets
// both go on: merge still counts each point once.
func (f *folder) claim(s Shard) (release func(), err error) {
	dir := filepath.Join(f.dir, locksFolder)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	busy := fmt.Errorf("another cogpad is working on these points in %s; wait for it or stop it", f.dir)
	// NFS gives an exclusive lock only on a file that is open for writing, so colleagues must be able to write it too.
	own := flock.New(filepath.Join(dir, s.fileName()), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	if locked, err := own.TryLock(); err == nil && !locked {
		return nil, busy
	}
	os.Chmod(own.Path(), 0o666)
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if other, err := parseShard(file.Name(), "-of-"); err != nil || other == s || !s.overlaps(other) {
			continue
		}
		probe := flock.New(filepath.Join(dir, file.Name()))
		if free, failure := probe.TryRLock(); failure == nil && !free {
			err = busy
		}
		probe.Close()
	}
	if err != nil {
		own.Close()
		return nil, err
	}
	return func() { own.Close() }, nil
}
