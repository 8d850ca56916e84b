// Descriptors have length one, so the nearest is the one with the largest product.

typedef struct __attribute__((aligned(16))) {
    float first, second;
    int firstIndex, secondIndex;
} BestTwo;

// Below any product of two descriptors.
#define NO_DOT_PRODUCT (-2.0f)

// For scalars and for vectors. Of equals, the one that came first stays ahead.
#define UPDATE_BEST_TWO(best, product, place)                                                                          \
    do {                                                                                                               \
        best.secondIndex = product > best.first ? best.firstIndex : product > best.second ? place : best.secondIndex;  \
        best.firstIndex = product > best.first ? place : best.firstIndex;                                              \
        best.second = fmax(fmin(product, best.first), best.second);                                                    \
        best.first = fmax(product, best.first);                                                                        \
    } while (false)

static inline float distanceFromDot(float product)
{
    return sqrt(max(2 - 2 * product, 0.0F));
}

// `ofParts` has a row of `pitch` for each part of the landmarks.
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
