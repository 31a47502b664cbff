package machine

import (
	"reflect"
	"unsafe"
)

// MakeChan is make for a channel.
func MakeChan(dst Operand, size Loc) Op {
	both := reflect.ChanOf(reflect.BothDir, dst.Type.Runtime.Elem())
	return func(f *Frame) {
		n := *at[int](size, f)
		if n < 0 {
			panic(runtimeError("makechan: size out of range"))
		}
		*at[unsafe.Pointer](dst.Loc, f) = reflect.MakeChan(both, n).UnsafePointer()
	}
}

// Close is the built-in close.
func Close(channel Operand) Op {
	return func(f *Frame) { channel.Type.View(channel.at(f)).Close() }
}

// A Case is one way in which a select can proceed.
type Case struct {
	Channel Operand
	Send    bool
	Value   Loc // what is sent, or where what is received goes
}

// Select is a select statement, and also a lone send or receive. It stores the
// number of the case that ran, or -1 for the default, and whether a value came.
func Select(chosen, received Loc, cases []Case, blocking bool) Op {
	elems := make([]*Layout, len(cases))
	onlyScriptsWake := blocking
	for i, c := range cases {
		elems[i] = LayoutOf(c.Channel.Type.Runtime.Elem())
		// Compiled code hands out its channels, such as timers', as receive-only.
		onlyScriptsWake = onlyScriptsWake && c.Channel.Type.Runtime.ChanDir() != reflect.RecvDir
	}
	return func(f *Frame) {
		ways := make([]reflect.SelectCase, len(cases)+1)
		for i, c := range cases {
			ways[i] = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: c.Channel.Type.View(c.Channel.at(f))}
			if c.Send {
				ways[i].Dir, ways[i].Send = reflect.SelectSend, elems[i].View(c.Value.at(f))
			}
		}
		last := len(cases)
		ways[last].Dir = reflect.SelectDefault
		if blocking {
			ways[last] = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(f.fn.Machine.Stopped())}
		}
		if onlyScriptsWake {
			defer f.fn.Machine.doze()()
		}
		i, value, ok := reflect.Select(ways)
		switch {
		case i == last && blocking:
			panic(&Panic{Value: Interrupt{}})
		case i == last:
			i = -1
		case !cases[i].Send:
			elems[i].View(cases[i].Value.at(f)).Set(value)
		}
		*at[int](chosen, f), *at[bool](received, f) = i, ok
	}
}
