// A fast rint() for values within ±4 million; PoCL's calls a slow function. Adding this constant rounds away the
// fraction, and leaves the integer in the float's low bits.
CONSTANT roundingShift = 0x1.8p23F;

static inline int nearestInt(float value)
{
    return as_int(value + roundingShift) - as_int(roundingShift);
}

static inline int2 nearestInt2(float2 values)
{
    return (int2)(nearestInt(values.x), nearestInt(values.y));
}
