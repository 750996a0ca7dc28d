export module factor;

export constexpr int factor = 3;
