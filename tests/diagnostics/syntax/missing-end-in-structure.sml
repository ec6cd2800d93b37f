structure Stats =
struct
  fun mean xs =
    let
      val total = foldl op+ 0 xs
    in
      total div length xs

  fun spread xs =
    let
      val m = mean xs
    in
      let
        fun far x = abs (x - m)
      in
        map far xs
    end
end

val m = Stats.mean (Stats.spread [1, 2])
