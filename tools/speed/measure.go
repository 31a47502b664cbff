//go:build unix

package main

import (
	"fmt"
	"slices"
	"time"
)

// A sample is one timing, and the result by which its work is checked.
type sample struct{ result, time float64 }

type measure func() (sample, error)

// selfTimed measures a program that prints its result and its time.
func selfTimed(p program) measure {
	return func() (s sample, err error) {
		text, err := output(p())
		if err != nil {
			return s, err
		}
		if _, err := fmt.Sscan(text, &s.result, &s.time); err != nil {
			return s, fmt.Errorf("%v printed %q; expected a result and a time", p(), text)
		}
		return s, nil
	}
}

// startToExit measures a whole process, in milliseconds.
func startToExit(p program) measure {
	return func() (sample, error) {
		return median(5, func(int) (time.Duration, error) {
			start := time.Now()
			_, err := output(p())
			return time.Since(start), err
		})
	}
}

// median gives the middle time of some attempts, in milliseconds.
func median(attempts int, attempt func(i int) (time.Duration, error)) (sample, error) {
	times := make([]time.Duration, attempts)
	for i := range times {
		var err error
		if times[i], err = attempt(i); err != nil {
			return sample{}, err
		}
	}
	slices.Sort(times)
	return sample{time: times[attempts/2].Seconds() * 1e3}, nil
}

// best takes the measures in turn, so that a busy spell falls on all alike.
func best(rounds int, measures ...measure) ([]sample, error) {
	samples := make([]sample, len(measures))
	for round := range rounds {
		for i, m := range measures {
			s, err := m()
			if err != nil {
				return nil, err
			}
			if round == 0 || s.time < samples[i].time {
				samples[i] = s
			}
		}
	}
	return samples, nil
}
