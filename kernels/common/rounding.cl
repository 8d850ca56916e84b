// As rint() for values within four million, where PoCL's calls a long function. Adding this pushes the fraction out of
// the float, and leaves the whole number in its low bits.
CONSTANT roundingShift = 0x1.8p23F;

static inline int nearestInt(float value)
{
    return as_int(value + roundingShift) - as_int(roundingShift);
}

static inline int2 nearestInt2(float2 values)
{
    return (int2)(nearestInt(values.x), nearestInt(values.y));
}
