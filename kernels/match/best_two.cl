// Descriptors have unit length, so the nearest is the one with the largest dot product.

typedef struct __attribute__((aligned(16))) {
    float first, second;
    int firstIndex, secondIndex;
} BestTwo;

// Below any dot product of two descriptors.
#define NO_DOT_PRODUCT (-2.0f)

// For scalars and vectors. Ties go to the earlier one.
#define UPDATE_BEST_TWO(best, product, index)                                                                          \
    do {                                                                                                               \
        best.secondIndex = product > best.first ? best.firstIndex : product > best.second ? index : best.secondIndex;  \
        best.firstIndex = product > best.first ? index : best.firstIndex;                                              \
        best.second = fmax(fmin(product, best.first), best.second);                                                    \
        best.first = fmax(product, best.first);                                                                        \
    } while (false)

static inline float distanceFromDot(float product)
{
    return sqrt(max(2 - 2 * product, 0.0F));
}

// `ofParts` has a row of `pitch` for each partition of the train descriptors.
static inline BestTwo mergePartitions(global const BestTwo* ofParts, int parts, uint pitch)
{
    BestTwo best = {NO_DOT_PRODUCT, NO_DOT_PRODUCT, 0, 0};
#pragma unroll 8
    for (int part = 0; part < parts; ++part) {
        const BestTwo own = ofParts[(size_t)part * pitch];
        UPDATE_BEST_TWO(best, own.first, own.firstIndex);
        UPDATE_BEST_TWO(best, own.second, own.secondIndex);
    }
    return best;
}
