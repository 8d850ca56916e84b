// Prints the circles in the images or videos that are named, frame by frame. With no argument, it draws its own image.

#include <ocellus/ocellus.h>

#include <cmath>
#include <iostream>

namespace oc = ocellus::api;

namespace {

oc::Array drawDisc(float radius)
{
    constexpr int side = 128;
    std::vector<float> pixels;
    for (int y = -side / 2; y < side / 2; ++y) {
        for (int x = -side / 2; x < side / 2; ++x)
            pixels.push_back(std::hypot(x, y) < radius ? 200 : 50);
    }
    return oc::Array::of(std::move(pixels), {side, side});
}

void print(const oc::Result& result)
{
    const oc::Table& circles = result.table("circles");
    const std::span frame = circles.column("frame").values<std::int32_t>();
    const std::span radius = circles.column("radius").values<float>();
    for (std::size_t row = 0; row < circles.rows; ++row)
        std::cout << "frame " << frame[row] << ": radius " << radius[row] << '\n';
}

} // namespace

int main(int argc, char** argv)
{
    try {
        const oc::Pipeline pipeline{oc::Step("gaussian", {{"sigma", 1}}), oc::Step("circles", {{"min-radius", 10}})};
        oc::Session session;
        if (argc == 1) {
            print(session.run(drawDisc(30), pipeline));
            return 0;
        }
        oc::ResultStream frames = session.frames(std::vector<std::string>(argv + 1, argv + argc), pipeline);
        while (const std::optional<oc::Result> result = frames.next())
            print(*result);
    } catch (const oc::Error& error) {
        std::cerr << error.what() << '\n';
        return static_cast<int>(error.kind());
    }
}
