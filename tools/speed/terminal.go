//go:build unix

package main

import (
	"fmt"
	"time"

	"cogpad/internal/pseudoterminal"
)

// A terminal is the prompt on a pseudo-terminal, as a user meets it.
type terminal = *pseudoterminal.Terminal

func openTerminal(p program) (terminal, error) { return pseudoterminal.Start(p(), 100, 50) }

// goodbye is Ctrl-U and Ctrl-D. Leaving as a user would gives the next start no journal to offer.
const goodbye = "\x15\x04"

const promptMark = "» "

func prompted(t terminal) error { return t.Exchange("", promptMark) }

func answered(t terminal) error {
	if err := prompted(t); err != nil {
		return err
	}
	return t.Exchange("x := 6 * 7; x\r", "42\r\n", promptMark)
}

func simpleEntry(t terminal, i int) error {
	return t.Exchange(fmt.Sprintf("x + %d\r", i), fmt.Sprintf("%d\r\n", 42+i), promptMark)
}

func completion(t terminal, _ int) error { return t.Exchange("\x15compare.MatchG\t", "MatchGain") }

// startTo measures the time from the process's start until it has reached a goal.
func startTo(p program, goal func(terminal) error) measure {
	return func() (sample, error) {
		return median(9, func(int) (time.Duration, error) {
			start := time.Now()
			t, err := openTerminal(p)
			if err != nil {
				return 0, err
			}
			defer t.Leave(goodbye)
			err = goal(t)
			return time.Since(start), err
		})
	}
}

// atPrompt measures an action in a session that has given its first answer.
func atPrompt(p program, action func(t terminal, i int) error) measure {
	return func() (sample, error) {
		t, err := openTerminal(p)
		if err != nil {
			return sample{}, err
		}
		defer t.Leave(goodbye)
		if err := answered(t); err != nil {
			return sample{}, err
		}
		return median(51, func(i int) (time.Duration, error) {
			start := time.Now()
			err := action(t, i)
			return time.Since(start), err
		})
	}
}
