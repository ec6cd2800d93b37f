fun reverse [] = []
  | reverse (x :: rest) = reverse rest :: [x]

val () = app print (reverse ["a", "b"])
