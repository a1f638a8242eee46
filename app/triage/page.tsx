export { TriagePage as default } from '@/components/triage/TriagePage';
