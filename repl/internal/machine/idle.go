package machine

// Idle reports whether none of the scripts' goroutines is left, so that their memory holds still.
func (m *Machine) Idle() bool { return m.sleep.live.Load() == 0 }
