fun average samples =
  let
    val total = foldl op+ 0.0 samples
    val sampleCount = length samples
  in
    total / real sampleCuont
  end

val () = print (Real.toString (average [1.0, 2.5]) ^ "\n")
