// Descriptors have length one, so the nearest is the one with the largest product.

typedef struct __attribute__((aligned(16))) {
    float first, second;
    int firstPlace, secondPlace;
} BestTwo;

// Below any product of two descriptors.
#define NO_PRODUCT (-2.0f)

// For scalars and for vectors. Of equals, the one that came first stays ahead.
#define CONSIDER(best, product, place)                                                                                 \
    do {                                                                                                               \
        best.secondPlace = product > best.first ? best.firstPlace : product > best.second ? place : best.secondPlace;  \
        best.firstPlace = product > best.first ? place : best.firstPlace;                                              \
        best.second = fmax(fmin(product, best.first), best.second);                                                    \
        best.first = fmax(product, best.first);                                                                        \
    } while (false)

static inline float distanceAt(float product)
{
    return sqrt(max(2 - 2 * product, 0.0F));
}

// `ofParts` has a row of `pitch` for each part of the landmarks.
static inline BestTwo bestOfParts(global const BestTwo* ofParts, int parts, uint pitch)
{
    BestTwo best = {NO_PRODUCT, NO_PRODUCT, 0, 0};
#pragma unroll 8
    for (int part = 0; part < parts; ++part) {
        const BestTwo own = ofParts[(size_t)part * pitch];
        CONSIDER(best, own.first, own.firstPlace);
        CONSIDER(best, own.second, own.secondPlace);
    }
    return best;
}
