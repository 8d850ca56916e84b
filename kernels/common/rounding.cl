// As rint() for values within four million, where PoCL's calls a long function. Adding this pushes the fraction out of
// the float, and leaves the whole number in its low bits.
RULE roundingShift = 0x1.8p23F;

static inline int nearestInt(float value)
{
    return as_int(value + roundingShift) - as_int(roundingShift);
}

static inline int2 nearestWhole(float2 values)
{
    return (int2)(nearestInt(values.x), nearestInt(values.y));
}
