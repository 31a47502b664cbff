package main

// Each function here mirrors the portable function of the same name, operation for operation.

// cycle takes all lanes through one cycle. It is several short stages and not one
// long one, since the processor then overlaps the slow chains of neighbouring lanes.
func (g *generator) cycle(tabulated bool) {
	squash, squashGroups := g.tanh, 4
	if tabulated {
		squash, squashGroups = g.lookUp, 2
	}
	g.stage("draw", 2, g.draw)
	g.stage("radius", 4, g.radius)
	g.stage("rotate", 4, g.rotate)
	g.stage("squash", squashGroups, func() {
		g.store("targetLeft", squash(g.net("driveLeft", "right")))
		g.store("targetRight", squash(g.net("driveRight", "left")))
	})
	g.clearEnded()
	g.stage("next", 4, g.next)
}

// draw leaves two words of each lane's xoshiro128++ stream in first and second.
func (g *generator) draw() {
	s0, s1, s2, s3 := g.load("s0"), g.load("s1"), g.load("s2"), g.load("s3")
	for _, out := range []string{"first", "second"} {
		g.store(out, g.do(addWords, g.shift(rotateLeft, g.do(addWords, s0, s3), 7), s0))
		c, d := g.xor(s2, s0), g.xor(s3, s1)
		s0, s1, s2, s3 = g.xor(s0, d), g.xor(s1, c), g.xor(c, g.shift(shiftLeft, s1, 9)), g.shift(rotateLeft, d, 11)
	}
	g.store("s0", s0)
	g.store("s1", s1)
	g.store("s2", s2)
	g.store("s3", s3)
}

// radius turns first into the length of the lane's noise.
func (g *generator) radius() {
	odd := g.or(g.shift(shiftRight, g.load("first"), 1), g.constant("lowBit"))
	offset := g.do(subWords, g.toFloat(odd), g.constant("rootHalf"))
	g.store("first", g.mul(g.toFloat(g.shift(shiftRightSigned, offset, 23)), g.constant("perOctave")))
	t := g.sub(g.do(addWords, g.and(offset, g.constant("mantissaMask")), g.constant("mantissaBase")), g.constant("one"))
	t2 := g.mul(t, t)
	series := g.add(g.mul(g.mul(t2, t2), g.polynomial(t, "logHigh", 3)), g.polynomial(t, "logLow", 3))
	g.store("first", g.do(squareRoot, g.add(g.mul(t, series), g.lane("first"))))
}

// rotate turns first and second into the noise of the left and right nodes.
func (g *generator) rotate() {
	random := g.load("second")
	r := g.xor(g.mul(g.load("first"), g.setting("noise")), g.shift(shiftLeft, random, 31))
	x := g.mul(g.toFloat(random), g.constant("perTurn"))
	rx, z := g.mul(r, x), g.mul(x, x)
	g.store("first", g.mul(r, g.polynomial(z, "cos", 4)))
	g.store("second", g.mul(rx, g.polynomial(z, "sin", 4)))
}

// net is their equation 3.
func (g *generator) net(drive, other string) vector {
	inhibition := g.mul(g.do(maximum, g.load(other), g.constant("zero")), g.setting("inhibition"))
	return g.sub(g.load(drive), inhibition)
}

// tanh is their equation 2.
func (g *generator) tanh(net vector) vector {
	x := g.clamp(g.mul(net, g.setting("slope")), "tanhMin", "tanhMax")
	z := g.mul(x, x)
	return g.do(divide, g.mul(x, g.polynomial(z, "tanhP", 4)), g.polynomial(z, "tanhQ", 4))
}

// lookUp mirrors Table.at.
func (g *generator) lookUp(net vector) vector {
	scaled := g.mul(net, g.constant("pointsPerUnit"))
	point := g.do(floor, scaled)
	index := g.do(subWords, g.do(toInteger, point), g.setting("tableFirst"))
	below, above := g.neighbours(index)
	return g.add(below, g.mul(g.sub(scaled, point), g.sub(above, below)))
}

// next updates both nodes, and notes each lane that is now decided or out of time.
func (g *generator) next() {
	left, right := g.relax("left", "targetLeft", "first"), g.relax("right", "targetRight", "second")
	gap := g.and(g.sub(left, right), g.constant("magnitude"))
	cycles := g.do(addWords, g.load("cycles"), g.constant("lowBit"))
	g.store("cycles", cycles)
	threshold, lastCycle := g.setting("threshold"), g.setting("lastCycle")
	for i := range g.groups {
		g.noteEnded(gap[i], threshold[i], cycles[i], lastCycle[i])
	}
}

// relax is equation 1 of Zorzi and Butterworth (1999), as a + η + τ·(σ(net) − a), and then the clamp.
func (g *generator) relax(node, target, noise string) vector {
	activation := g.load(node)
	step := g.mul(g.sub(g.load(target), activation), g.setting("tau"))
	activation = g.clamp(g.add(g.add(activation, g.lane(noise)), step), "minusOne", "one")
	g.store(node, activation)
	return activation
}
