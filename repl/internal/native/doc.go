// Package native turns lists of instructions into machine code, and runs it beside Go's runtime.
//
// The runtime cannot scan, move or unwind a frame of generated code, so it never meets one. Such frames are on a
// Thread's own stack, in the heap, where the collector sees every pointer. On the goroutine's stack there is only a
// routine in assembly, the gate, through which generated code calls Go; to the runtime, that routine made the call.
// A panic therefore passes straight to whoever entered, and Program.Backtrace reads the thread to say where it arose.
//
// Package translate makes the instructions from a script's SSA, ir improves them, regalloc gives them registers, and
// amd64 and arm64 encode them. What all this takes for granted about Go is in package assume.
package native
