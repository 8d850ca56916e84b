// Stands in for ocellus-worker beside the fuzzer, with only the decoders.

#include "engine/io/decoder_pool.h"

int main()
{
    ocellus::platform::serve(ocellus::io::decoderServices());
}
