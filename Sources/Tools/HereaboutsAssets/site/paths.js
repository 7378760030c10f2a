// The addresses of stories and their photos, from the site's root.
import { storyPath } from "../editor/story-path.js";

export { storyPath };

/** @param {Brief} story It must have a photo. */
export function smallPhotoPath(story) {
  return `photos/${storyPath(story.id)}/small-${story.photo}`;
}
