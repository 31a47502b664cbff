package host

import (
	"context"
	"math/rand/v2"
	"sync"
)

// A Stream is a session's seeded random numbers. It is a rand.Source that is safe for concurrent use.
type Stream struct {
	mu  sync.Mutex
	pcg *rand.PCG
	at  Position
}

// A Position is a place in a Stream.
type Position struct {
	Seed  int
	Drawn uint64 `json:",omitempty"`
}

// Uint64 draws the next number.
func (s *Stream) Uint64() uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.at.Drawn++
	return s.pcg.Uint64()
}

// Position is where the stream stands.
func (s *Stream) Position() Position {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.at
}

// Seek moves the stream, unless ctx ends first.
func (s *Stream) Seek(ctx context.Context, to Position) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pcg == nil || to.Seed != s.at.Seed || to.Drawn < s.at.Drawn {
		s.pcg, s.at = rand.NewPCG(uint64(to.Seed), 0), Position{Seed: to.Seed}
	}
	for ; s.at.Drawn < to.Drawn && (s.at.Drawn&0xffff != 0 || ctx.Err() == nil); s.at.Drawn++ {
		s.pcg.Uint64()
	}
}
